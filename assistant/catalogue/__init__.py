"""A company's facts as lines, each of which can be asked for any period."""
