import textwrap

import numpy as np
import pytest

from lemmacheck import InputError
from lemmacheck.theory import read_sequence, transition_counts
from lemmacheck.theory.errors import InputWarning
from lemmacheck.theory.markov import counts, sequences
from lemmacheck.theory.markov.sequences import as_tokens

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "text",
    [
        "011010",
        " 011010\n",
        "0,1,1,0,1,0",
        "0, 1, 1, 0, 1, 0,",
        "0 1\t1\n0  1 0",
        "0;1;1;0;1;0",
        "[0, 1, 1, 0, 1, 0]",
        '"011010"',
        "0110\n10",
        "0\n1\n\n1\n0\n1\n0\n",
        "0E+00 1.000000e+00 1.0 0. 1 0",
        "0\N{NO-BREAK SPACE}1 1 0 1 0",
    ],
)
def test_spellings_of_one_sequence(text):
    assert as_tokens(text, 2).tolist() == [0, 1, 1, 0, 1, 0]


def test_states_past_nine_need_separators():
    assert as_tokens("10,0,11", 12).tolist() == [10, 0, 11]
    assert as_tokens("11,", 12).tolist() == [11]
    assert as_tokens("0110", 12).tolist() == [0, 1, 1, 0]
    assert as_tokens("299 0", 300).tolist() == [299, 0]
    with pytest.raises(InputError, match="one state or several"):
        as_tokens("11", 12)


@pytest.mark.parametrize(
    ("sequence", "message"),
    [
        ("0120", "unknown state 2 at position 3"),
        ("01x0", "unknown state 'x' at position 3"),
        ("0,1,10", "unknown state '10' at position 3"),
        ("01 10", "unknown state '01'"),
        ("0\n1\n10", "unknown state '10'"),
        ("0110\n011\n0110", "unknown state '0110'"),
        ("0 -1", "unknown state '-1'"),
        ("0 0.5", "unknown state '0.5'"),
        ("0\N{ARABIC-INDIC DIGIT ONE}", "unknown state"),
        ("0,,1", "empty cell"),
        (",0,1", "empty cell"),
        ("0,0;1,0", "commas and semicolons"),
        ([0, -1], "unknown state -1 at position 2"),
        ([0.5, 1], "whole numbers"),
        ([[0, 1], [1]], "flat list"),
        (None, "flat list"),
        ("", "empty"),
        (",", "empty"),
        ([], "empty"),
    ],
)
def test_bad_sequences(sequence, message):
    with pytest.raises(InputError, match=message):
        transition_counts(sequence)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("title", ["", "# run 10\r\n", "Séquence 2024\r\n\r\nstate\r\n"])
def test_files_as_people_save_them(tmp_path, encoding, title):
    path = tmp_path / "sequence.txt"
    path.write_bytes(f"{title}0\r\n1\r\n1\r\n\r\n".encode(encoding))
    assert read_sequence(path).tolist() == [0, 1, 1]


@pytest.mark.parametrize(
    "text", ["prompt: 0110\n0101\n", "01ab10\n0101\n", "0 1 NA 0\n1 1\n", "NA\n1\n", "#DIV/0!\n1\n"]
)
def test_a_line_that_may_hold_states_is_not_skipped(tmp_path, text):
    path = tmp_path / "sequence.txt"
    path.write_text(text)
    with pytest.raises(InputError, match=r"sequence\.txt: unknown state"):
        read_sequence(path)


@pytest.mark.parametrize(("states", "order"), [(2, 1), (3, 1), (2, 3), (12, 2)])
def test_counts_match_a_plain_loop_across_chunks(monkeypatch, states, order):
    monkeypatch.setattr(counts, "_CHUNK", 7)
    monkeypatch.setattr(sequences, "_CHUNK", 7)
    tokens = np.random.default_rng(states).integers(states, size=100).tolist()
    table = np.zeros((states,) * (order + 1), int)
    for t in range(100 - order):
        table[tuple(tokens[t : t + order + 1])] += 1
    found = transition_counts(", ".join(map(str, tokens)), states=states, order=order)
    assert np.array_equal(found.table, table.reshape(-1, states))
    assert found.first == np.ravel_multi_index(tokens[:order], (states,) * order)
    assert found.last == np.ravel_multi_index(tokens[-order:], (states,) * order)
    assert found.length == 100
    assert transition_counts(str(found), states=states, order=order) == found


def test_limits(monkeypatch):
    with pytest.raises(InputError, match="over the limit"):
        transition_counts("01", order=10**20)
    with pytest.raises(InputError, match="at least 2"):
        transition_counts("00", states=1)
    with pytest.raises(InputError, match="at least 3 tokens"):
        transition_counts("01", order=3)
    monkeypatch.setattr(sequences, "MAX_TOKENS", 3)
    with pytest.raises(InputError, match="limit of 3 tokens"):
        transition_counts("0101")


def from_file(tmp_path, text):
    path = tmp_path / "sequence.txt"
    path.write_text(text)
    return read_sequence(path).tolist()


@pytest.mark.parametrize(
    "text",
    [
        "tensor([0, 1, 1, 0])\n",
        "array([0, 1,\n       1, 0], dtype=uint8)",
        "tensor([0, 1, 1, 0], device='cuda:0')",
        "[0 1\n 1 0]",
        "coin\nFalse\nTrue\nTRUE\nFALSE\n",
        '"x"\n0\n1\n1\n0\n',
        'A run\n""\nstate\n0\n1\n1\n0\n',
        "x1,\n0,\n1,\n1,\n0,\n,\n",
        "Saved 2024-01-01\n0, 1, 1, 0,,\n",
        "tensor([[0, 1, 1, 0]], device='cuda:0')",
        "[[0]\n [1]\n [1]\n [0]]\n",
        "[np.int64(0), np.int64(1), np.True_, tensor(0.)]",
        "np.int64(0)\nnp.int64(1)\nnp.int64(1)\nnp.int64(0)",
        "x <- c(0L, 1L,\n1L, 0L)\n",
        "x = [0 1 1 0];\n",
        " [1] 0 1 1\n [4] 0\n",
        ",0\n0,0\n1,1\n2,1\n3,0\n",
        "\t0\n7\tFalse\n8\tTrue\n9\tTrue\n10\tFalse\n",
        '"";"x"\n"1";0\n"2";1\n"3";1\n"4";0\n',
        "A run\nstep state\n1  0\n2  1\n3  1\n4  0\n",
        "t1,t2,t3,t4\n0,1,1,0\n",
        "0,1,2,3\n0,1,1,0\n",
        ",0,1,2,3\n0,0,1,1,0\n",
        '"","V1","V2","V3","V4"\n"1",0,1,1,0\n',
        "0\n\n1\n\n1\n\n0\n",
    ],
)
def test_layouts_of_one_sequence(tmp_path, text):
    assert from_file(tmp_path, text) == [0, 1, 1, 0]


@pytest.mark.parametrize("separator", [" ", ", "])
def test_a_row_that_an_editor_wrapped(tmp_path, separator):
    tokens = np.random.default_rng(0).integers(2, size=100).tolist()
    assert from_file(tmp_path, textwrap.fill(separator.join(map(str, tokens)), 72)) == tokens


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,0\n1,0\n1,0\n0,0\n", "line 1 .* a table, or decimal commas"),
        ("0,0 1,0 1,0\n", "write 1, not 1,0"),
        ("0,1,1,0\n1,0,0,1\n", "a table"),
        ("0,1,1,\n1,0,0,1\n", "a table"),
        ("0 1 1 0 0 1 1 0 1\n1 0 0 1 0 1 1 0 1\n", "a table"),
        ("step\tstate\n0\t1\n1\t0\n", "line 2 .* a table"),
        ('state\n0\n""\n1\n1\n', "line 3 has a gap"),
        ('state\n""\n1\n1\n', "line 2 has a gap"),
        ("state\n0\n\n1\n1\n", "line 3 has a gap"),
        ("0110\n\n1001\n", "second sequence"),
        ("train: 0 1 1 0 (short)\n1 1 1\n", "unknown state 'train:'"),
        ("start: 0\n1 1 1\n", "unknown state 'start:'"),
        ("tensor([0, 1, ..., 1])", "unknown state '...'"),
        ("state\nabout 0\n1\n", "ends in a state"),
        ("heads\ntails\n", "only words"),
        ("0,1,1,0,1,\n1,1,0,,,\n", "line 1 .* a table"),
        ("0,1,,\n1,1,0,1\n", "line 1 .* a table"),
        ("7,0,1\n8,1,1\n", "line 1 .* a table"),
        ("[[0, 1], [1, 1]]", "2 lists of states"),
        ("[0, 1]\n[1, 1]\n", "2 lists of states"),
        ("[0, [1], 1]", "'0' stands outside"),
        ("[0 1; 1 1]", "rows of a matrix"),
        ("[1] 0 1\n[1] 1 1\n", r"expected \[3\]"),
        ("<NA>\n0\n1\n", "unknown state '<NA>' at position 1"),
        ("missing\n0\n1\n", "unknown state 'missing' at position 1"),
        ("np.nan\n0\n1\n", "unknown state 'np.nan' at position 1"),
        (",0\n0,1\n2,1\n", "line 3 should hold the row number 1 and one state"),
        (",x\n0,1\n1,\n2,0\n", "line 3 should hold the row number 1 and one state"),
        ("t1,t2,t3\n0,1,\n", "line 1 has 3 headings, but 2 states"),
        ("t1,t2,t3\n0,1,1\n1,0,0\n", "line 1 heads a table of several rows"),
    ],
)
def test_a_layout_that_may_mean_something_else_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        from_file(tmp_path, text)


def test_a_first_line_that_ends_in_a_state_is_skipped_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="'run 1' ends in a state, but was taken for a title"):
        assert from_file(tmp_path, "run 1\n0\n1\n") == [0, 1]


@pytest.mark.parametrize("text", ["0\nTrue\nFalse\nTrue\n", "0\n1.0\n0.0\n1.0\n", "0,1.0,0.0,1.0"])
def test_a_first_number_unlike_the_states_is_a_label(tmp_path, text):
    with pytest.warns(InputWarning, match="the first 0 .* was taken for a label"):
        assert from_file(tmp_path, text) == [1, 0, 1]


def test_numbers_that_may_be_states_are_never_taken_for_labels(tmp_path):
    assert from_file(tmp_path, "0\n1.0\n1\n") == [0, 1, 1]
    for text in ("0,0\n1,0\n2,0\n", "0,1,2\n2,1,1\n"):
        (tmp_path / "three.txt").write_text(text)
        with pytest.raises(InputError, match="a table"):
            read_sequence(tmp_path / "three.txt", states=3)


@pytest.mark.parametrize(
    "lines",
    [
        ["0110", "1001"],
        ["01" * 40] * 3,
        ["01" * 40, "011"],
        ["0 1 1 0 1 0 0 1 1 1", "0 0 1 1"],
        ["0,1,1,", "1,0,0,"],
    ],
)
def test_lines_that_may_each_be_a_sequence_are_joined_with_a_warning(tmp_path, lines):
    text = "\n".join(lines)
    tokens = [int(digit) for digit in text if digit.isdigit()]
    with pytest.warns(InputWarning, match=f"{len(lines)} lines were joined"):
        assert from_file(tmp_path, text) == tokens
    assert from_file(tmp_path, f"[{text}]") == tokens


def test_digits_that_an_editor_wrapped(tmp_path):
    assert from_file(tmp_path, textwrap.fill("011" * 50, 60)) == [0, 1, 1] * 50
