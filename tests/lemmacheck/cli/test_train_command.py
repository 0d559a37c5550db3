"""`lemmacheck train`: its output, its seed, and its one-line errors."""

import json

from lemmacheck.cli.main import main
from lemmacheck.models import load_checkpoint

CONFIG = 'seed = 7\nmodel.kind = "lsa"\ntraining = { steps = 3, examples = 10 }\n'


def test_the_seed_is_the_configs_unless_one_is_given(tmp_path, capsys):
    (tmp_path / "run.toml").write_text(CONFIG)
    for seed, options in ((7, []), (0, ["--seed", "0"])):
        out = tmp_path / str(seed)
        assert (
            main(["train", str(tmp_path / "run.toml"), "--out", str(out), "--json", *options]) == 0
        )
        printed = json.loads(capsys.readouterr().out)
        assert (printed["format"], printed["steps"]) == (1, 3)
        assert load_checkpoint(printed["checkpoint"]).config.seed == seed
        assert (out / "history.csv").read_text().endswith(f"3,0,{printed['loss']:.9g}\n")


def test_an_out_that_is_a_file_is_one_line(tmp_path, capsys):
    config = tmp_path / "run.toml"
    config.write_text(CONFIG)
    assert main(["train", str(config), "--out", str(config)]) == 2
    assert capsys.readouterr().err == f"lemmacheck: cannot make the folder {config}: File exists\n"
    assert config.read_text() == CONFIG


def test_somebody_elses_history_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "run.toml").write_text(CONFIG)
    (tmp_path / "history.csv").write_text("year,event\n")
    assert main(["train", str(tmp_path / "run.toml"), "--out", str(tmp_path)]) == 2
    assert "history.csv is not from a run" in capsys.readouterr().err
    assert (tmp_path / "history.csv").read_text() == "year,event\n"
