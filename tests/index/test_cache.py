from index.cache import SizedCache


def test_what_was_used_longest_ago_makes_room_and_the_latest_always_stays():
    cache, made = SizedCache(5, len), []
    for text in ("aa", "bb", "aa", "cc", "aa", "bb", "too large", "too large", "aa"):
        assert cache.get(text, lambda text=text: made.append(text) or text) == text
    assert made == ["aa", "bb", "cc", "bb", "too large", "aa"]
