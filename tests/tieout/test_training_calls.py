import shutil

import pytest

import tieout


def test_conversations_are_simulated_from_a_folder_of_reports(cli, sample_pdf, tmp_path):
    folder = tmp_path / "filings"
    folder.mkdir()
    assert cli("simulate", folder).status == 1
    shutil.copy(sample_pdf, folder)
    talks = cli("simulate", folder, "--count", 2).records
    assert [talk["reports"] for talk in talks] == [[sample_pdf.name]] * 2


def test_training_is_refused_before_it_starts_if_it_has_no_data_or_nowhere_to_write(tmp_path):
    with pytest.raises(tieout.TieoutError, match="needs conversations"):
        tieout.train_baseline([], "t5-small", tmp_path / "baseline")
    with pytest.raises(tieout.TieoutError, match="Cannot write"):
        tieout.train_problems(tmp_path / "missing" / "problems.safetensors")
