from itertools import islice
from random import Random

import pytest

from assistant.compose import Senseless
from assistant.problems.network import KINDS
from assistant.problems.problem import read_problem
from assistant.problems.reading import read_with
from assistant.problems.training.drafts import told
from assistant.problems.training.generator import STORY_SHARES, lessons
from assistant.problems.training.lesson import lesson_from
from assistant.problems.training.stories import stories
from assistant.problems.training.train import train_problems
from assistant.problems.training.wording import Wording
from assistant.problems.weights import SHIPPED_WEIGHTS, load_weights, problem_model
from index.errors import TieoutError


def test_lessons_are_of_every_kind_and_their_steps_reach_their_answers():
    drawn = list(islice(lessons(0), 600))
    assert {lesson.kind for lesson in drawn} == set(KINDS)
    stepped = [lesson for lesson in drawn if lesson.steps]
    assert [each.figures[-1].value for each in stepped] == pytest.approx([each.answer.value for each in stepped])
    assert not {word for lesson in drawn for word in lesson.problem.words} & set("{}<>|#~")


def test_every_question_of_every_story_can_be_told():
    random = Random(0)

    def can_be_told(story, question):
        try:
            wording = Wording(random)
            return lesson_from(told(story, wording, question), wording)
        except Senseless:
            return None

    questions = [
        (story, question) for file in STORY_SHARES for story in stories()[file] for question in story.questions
    ]
    assert [each[1] for each in questions if not any(can_be_told(*each) for _ in range(200))] == []


def test_training_goes_on_from_the_shipped_weights_and_keeps_what_they_know(tmp_path):
    train_problems(tmp_path / "more.safetensors", count=24, start=SHIPPED_WEIGHTS)
    problem = read_problem("What does $500 grow to in 3 years at 4%?")
    before, after = (
        read_with(each, problem).read for each in (problem_model(), load_weights(tmp_path / "more.safetensors"))
    )
    assert not before.quantity.equal(after.quantity)
    assert before.quantity[0, 1:].argmax(1).equal(after.quantity[0, 1:].argmax(1))


def test_a_file_that_holds_no_weights_is_refused(tmp_path):
    (tmp_path / "notes.safetensors").write_text("notes")
    with pytest.raises(TieoutError, match="does not hold problem weights"):
        load_weights(tmp_path / "notes.safetensors")
