import json
import pickle
from fractions import Fraction

import numpy as np
import pytest

from lemmacheck import InputError
from lemmacheck.cli.main import main
from lemmacheck.theory import (
    MarkovTasks,
    add_one_predictor,
    bayes_predictor,
    bayes_weights,
    empirical_predictor,
    read_tasks,
    transition_counts,
)
from lemmacheck.theory.errors import InputWarning
from lemmacheck.theory.markov import tasks as tasks_module

CLEAN = MarkovTasks.binary([("3/10", "7/10"), ("3/5", "2/5")], prior=["1/4", "3/4"])
COIN = [[0.5, 0.5], [0.5, 0.5]]


def read(tmp_path, text, name="tasks.csv", encoding="utf-8"):
    path = tmp_path / name
    path.write_bytes(text.encode(encoding))
    return read_tasks(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize(
    "text",
    [
        "p,q,prior\n0.3,0.7,0.25\n0.6,0.4,0.75\n",
        "Prior , Q , P\r\n1/4, 7e-1, .3\r\n\r\n,,\r\n3/4, 2/5, 0.6",
        "Tâches, 2024\n\np;q;prior\n0,3;0,7;0,25\n0,6;0,4;0,75\n",
        'sep=,\n"p","q","prior",\n"0,3","0,7",25%,\n"0,6","0,4",75 %,\n',
        "remarks\tp\tq\tprior\nA\t0.3\t0.7\t0.25\nB\t0.6\t0.4\t0.75\n",
        ",p,q,prior\n0,0.3,0.7,0.25\n1,0.6,0.4,0.75\n",
        "p   q   prior\n0.3 0.7 0.25\n# left out: 0.1 0.1\n0.6 0.4 0.75\n",
        "name,p,q,prior\na,0.3,0.7,0.25\n#b,0.5,0.5,0.5\nc,0.6,0.4,0.75\n",
        "name,p,q,prior\n#1,0.3,0.7,0.25\n#2,0.6,0.4,0.75\n",
        "# p,q,prior\n0.3,0.7,0.25\n0.6,0.4,0.75\n",
        "# p q prior\n3.0e-01 7.0e-01 2.5e-01\n6.0e-01 4.0e-01 7.5e-01\n",
        "# p q prior\n1 0.3 0.7 0.25\n2 0.6 0.4 0.75\n",
        "# p and q are chances\np q prior\n0.3 0.7 0.25\n0.6 0.4 0.75\n",
        "# p and q are chances\n# p q prior\n0.3 0.7 0.25\n0.6 0.4 0.75\n",
        "# columns: prior, q, p\np;q;prior\n0,3;0,7;0,25\n0,6;0,4;0,75\n",
        "Values of p and q\np q prior\n0.3 0.7 0.25\n0.6 0.4 0.75\n",
        '"p" "q" "prior"\n"a" 0.3 0.7 0.25\n"b" 0.6 0.4 0.75\n',
        "     p    q  prior\n0  0.3  0.7   0.25\n1  0.6  0.4   0.75",
        'p,q,prior\n0.3,0.7,0.25\n# old, "sticky\n#0.5,0.5,0.5\n0.6,0.4,0.75\n',
        'p,q,prior,note\n0.3,0.7,0.25,"run 1, slow\nseed 2"\n0.6,0.4,0.75,\n',
        "colour,p,q,prior\n#1f77b4,0.3,0.7,0.25\n# none\n#ff7f0e,0.6,0.4,0.75\n",
        "p,q,prior\ntensor(0.3000),np.float64(0.7),[0.25]\n"
        "\"tensor([0.6], device='cuda:0')\",0.4,Decimal('0.75')\n",
        '[{"p": 0.3, "q": 0.7, "prior": 0.25}, {"prior": 0.75, "p": 0.6, "q": "2/5"}]',
        '{"Tasks": [[[0.7, 0.3], ["7/10", "3e-1"]], [[0.4, 0.6], [0.4, 0.6]]],\r\n'
        '"PRIOR": [0.25, 0.75], "format": 1, "note": "é"}',
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding=encoding) == CLEAN


def test_json_numbers_keep_every_digit(tmp_path):
    text = "[[[0.10000000000000000000000001, 0.89999999999999999999999999], [1, 0]]]"
    assert read(tmp_path, text).matrices[0][0][0] == Fraction(10**25 + 1, 10**26)


def test_a_tensor_is_the_matrix_of_its_contexts():
    rows = [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7], [0.4, 0.6]]
    tasks = MarkovTasks([[rows[:2], rows[2:]]])
    assert tasks == MarkovTasks(np.array([rows]))
    assert tasks.order == 2
    assert bayes_predictor(tasks, "0110") == (Fraction(3, 10), Fraction(7, 10))
    assert tasks.likelihoods("0110") == (Fraction(1, 4) * Fraction(8, 10) * Fraction(4, 10),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("0.3,0.7\n", "header names the columns p and q"),
        ("p,q\n", "no tasks"),
        ("p,q\n0.3,1.7\n", r"line 2: q is 17/10, which is outside \[0, 1\]"),
        ("p,q\n0.3\n", "line 2: q is missing"),
        ("p,q\n0,3,0,7\n", "line 2: there are more cells"),
        ("p,q,\n0,1,1\n", "line 2: there are more cells"),
        ("p,q\nhigh,0.5\n", "line 2: p must be a number"),
        ("p,q\n#N/A,0.5\n0.1,0.2\n", "line 2: p must be a number"),
        ("p,q,priors\n0.3,0.7,1\n", "did you mean 'prior'"),
        ("p,q,,name\n0.3,0.7,0.9,a\n", "column 3 holds numbers, but has no heading"),
        (",p,q\n0.9,0.3,0.7\n", "column 1 holds numbers"),
        (",p,q\n0,0.3,0.7\n#1,0.5,0.5\n", "line 3 may be a task or a comment"),
        ("p,q\n#####,0.5\n0.1,0.2\n", "line 2: p must be a number"),
        ("name,p,q\n#1 slow,0.3,0.7\nfast,0.5,0.5\n", "line 2 may be a task or a comment"),
        ("name,p,q,prior\na,0.3,0.7,0.5\n#fff,0.5,0.5,0.5\n", "line 3 may be a task or a comment"),
        ('name,p,q\na,0.3,0.7\n",0.6,0.4\n",0.5,0.5\n', "line 3 opens a quote"),
        ('p,q,note\n0.3,0.7,"a\n0.6,0.4,b\n', "line 2 opens a quote"),
        ('"Tasks\np,q\n0.3,0.7\n', "line 1 opens a quote"),
        ("p,q,w\n0.3,0.7,tensor(0.9)\n", "unknown column 'w'"),
        ("# p,q\n0.3,0.7\np,q\n0.6,0.4\n", "line 3: p must be a number"),
        ("p q\n0.3 0.7 0.5\n", "line 2: there are more cells"),
        ("p q\n0 0.7 0.5\n0 0.2 0.5\n", "line 2: there are more cells"),
        ('[{"p": 0.3, "q": 0.7}, {"p": 0.3}]', "task 2 must have the same keys"),
        ('[{"p": 0.3, "q": 0.7, "w": 1}]', "task 1: unknown column 'w'"),
        ('[{"matrix": [[1, 0], [0, 1]]}]', "task 1 must be a matrix, or have the keys p and q"),
        ('{"tasks": [{"p": 0.3}]}', r"must be a list, not \{'p': 0.3\}"),
        ("[[[0.9, 0.09], [0.5, 0.5]]]", "sums to 99/100"),
        ("[[[0.5, 0.498], [0.5, 0.5]]]", "sums to 499/500"),
        ("p,q,p\n0.3,0.7,1\n", "appears twice"),
        ("p,q,prior\n0.3,0.7,0.5\n0.1,0.1,0.4", "the prior sums to 9/10, not 1"),
        ('{"tasks": [[[0.5, 0.4], [0.5, 0.5]]]}', "task 1, row 1 sums to 9/10, not 1"),
        ('{"tasks": [[[0.333, 0.666], [0.5, 0.5]]]}', "read exactly"),
        ('{"tasks": [[[1.5, -0.5], [0.5, 0.5]]]}', "outside"),
        ('{"tasks": [[[NaN, 1], [0.5, 0.5]]]}', "must be a number"),
        ('{"tasks": [[[true, false], [0.5, 0.5]]]}', "must be a number"),
        ('{"tasks": [[[1/2, 1/2], [0.5, 0.5]]]}', "fraction in quotes"),
        ('{"tasks": [[[1e-999999, 1], [0.5, 0.5]]]}', "digits"),
        ('{"tasks": [[[1e99999999999999999999, 1]]]}', "exponent"),
        ('{"tasks": [[[0.5, 0.5]]]}', "has 1 rows"),
        ('{"tasks": [[]]}', "at least 2 states"),
        ('{"tasks": [[0.3, 0.7]]}', "task 1, row 1 must be a list"),
        (json.dumps({"tasks": [COIN, [[1, 0, 0]] * 3]}), "task 2 must have 2 rows of 2"),
        (json.dumps({"tasks": [COIN], "prior": [0.5, 0.5]}), "must have 1 entries, not 2"),
        (json.dumps({"tasks": [COIN], "intial": [1, 0]}), "did you mean 'initial'"),
        (json.dumps({"tasks": [COIN], "format": 2}), "reads format 1"),
        ('{"tasks": [], "Tasks": []}', "appears twice"),
        ("{}", "'tasks' is missing"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_files_name_the_cause_in_one_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message) as error:
        read(tmp_path, text)
    assert "tasks.csv" in str(error.value) and "\n" not in str(error.value)


def test_the_size_limit(monkeypatch, tmp_path):
    monkeypatch.setattr(tasks_module, "MAX_ENTRIES", 8)
    assert len(MarkovTasks([COIN] * 2)) == 2
    with pytest.raises(InputError, match="over the limit of 8"):
        MarkovTasks([COIN] * 3)
    assert len(read(tmp_path, json.dumps({"tasks": [COIN] * 2, "prior": [0.5, 0.5]}))) == 2
    for never_parsed in ["p,q\n" + "x,x\n" * 3, "[[" + "x," * 20]:
        with pytest.raises(InputError, match="over the limit of 8"):
            read(tmp_path, never_parsed)


def test_a_family_is_a_value():
    assert pickle.loads(pickle.dumps(CLEAN)) == CLEAN
    assert len({CLEAN, MarkovTasks(CLEAN.matrices, prior=CLEAN.prior)}) == 1
    assert repr(CLEAN) == (
        "MarkovTasks.binary([['3/10', '7/10'], ['3/5', '2/5']], prior=['1/4', '3/4'])"
    )
    assert str(MarkovTasks(CLEAN.matrices)) == "(3/10, 7/10), (3/5, 2/5)"


def test_predictors_by_hand():
    # 01 has likelihoods 3/10 and 3/5, so the weights are as 1 to 6.
    assert bayes_weights(CLEAN, "01") == (Fraction(1, 7), Fraction(6, 7))
    assert bayes_predictor(CLEAN, "01")[1] == Fraction(39, 70)
    assert add_one_predictor("0010", alpha="1/2") == (Fraction(1, 2), Fraction(1, 2))
    assert add_one_predictor("02020", states=3) == (Fraction(1, 5), Fraction(1, 5), Fraction(3, 5))
    assert empirical_predictor("00010") == (Fraction(2, 3), Fraction(1, 3))
    assert empirical_predictor("0001") is None


def test_impossible_sequences_and_foreign_counts():
    with pytest.raises(InputError, match="impossible"):
        bayes_predictor(MarkovTasks.binary([(0, 1)]), "01")
    with pytest.raises(InputError, match="counts are for 3 states"):
        CLEAN.likelihoods(transition_counts("01", states=3))


def test_rows_written_from_floats_are_normalised_with_a_warning(tmp_path):
    rows = np.random.default_rng(0).dirichlet([1] * 3, size=(4, 3))
    three_digits = np.vectorize(lambda x: float(f"{x:.3g}"))(rows)
    halves, singles = rows.astype(np.float16), rows.astype(np.float32)
    for written in (rows, singles, halves, rows.round(4), three_digits):
        with pytest.warns(InputWarning, match=r"task \d, row \d misses 1 by"):
            tasks = read(tmp_path, json.dumps({"tasks": written.tolist()}))
        assert {sum(row) for matrix in tasks.matrices for row in matrix} == {1}
        assert np.allclose(np.array(tasks.matrices, dtype=float), written, atol=1e-3)


def test_the_command_says_that_it_normalised(tmp_path, capsys):
    (tmp_path / "tasks.csv").write_text("p,q,prior\n" + "0.5,0.5,0.333333333\n" * 3)
    assert main(["posterior", str(tmp_path / "tasks.csv"), "--sequence", "0", "--json"]) == 0
    output = capsys.readouterr()
    assert json.loads(output.out)["weights"] == ["0." + "3" * 30] * 3
    assert output.err.startswith("lemmacheck: the prior misses 1 by 1e-09")


def test_exact_fractions_are_never_normalised():
    with pytest.raises(InputError, match="sums to 999/1000"):
        MarkovTasks([COIN] * 3, prior=[Fraction(333, 1000)] * 3)


def test_a_row_that_is_commented_out_is_left_out_with_a_warning(tmp_path):
    path = tmp_path / "tasks.csv"
    path.write_text("name,p,q\nslow,0.3,0.7\n#old,0.5,0.5\nfast,0.6,0.4\n")
    with pytest.warns(InputWarning, match="line 3 of the tasks starts with #"):
        assert len(read_tasks(path)) == 2
