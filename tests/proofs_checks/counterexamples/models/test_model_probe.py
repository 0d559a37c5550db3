from dataclasses import replace

import pytest

from lemmacheck.proofs_checks.counterexamples.models.probe import ModelProbe, Reading
from lemmacheck.theory.language.claims import read_statement
from lemmacheck.theory.language.plain import parse_assumptions, parse_term
from lemmacheck.theory.language.statement import as_statement

VECTORS = {"x": "vector", "y": "vector"}
SGD = (
    {"w": "sequence of random vector", "g": "sequence of random vector", "k": "int"}
    | {"f": "function differentiable", "F": "sequence of random opaque", "u": "vector"},
    [
        "w[k+1] == w[k] - eta*g[k]",
        "known(w[k] | F[k])",
        "known(F[k] | F[k+1])",
        "E(g[k] | F[k]) == grad(f, w[k])",
        "E(norm(g[k])^2 | F[k]) <= G",
        "eta > 0",
    ],
    "E(norm(w[k+1] - u)^2 | F[k]) <= norm(w[k] - u)^2 - 2*eta*dot(grad(f, w[k]), w[k] - u) + {}",
    ("eta^2*G", "eta^2*norm(grad(f, w[k]))^2"),
)
RISK = (
    dict.fromkeys(["l", "R", "Q"], "map to real")
    | {"H": "set of opaque", "D": "law of opaque", "a": "opaque", "b": "opaque"},
    [
        "a in H",
        "b in H",
        "forall h in H: R(h) == mean(l(h, z), z in D)",
        "forall h in H: Q(a) <= Q(h)",
        "sup(abs(R(h) - Q(h)), h in H) <= eps",
    ],
    "R(a) - R(b) <= {}",
    ("2*eps", "-eps/4"),
)
ENTROPY = (
    {"p": "map to real", "q": "map to real", "S": "set of opaque"},
    [f"sum({f}(s), s in S) == 1" for f in "pq"] + [f"forall s in S: {f}(s) > 0" for f in "pq"],
    "sum(p(s)*log({}), s in S) >= 0",
    ("p(s)/q(s)", "q(s)/p(s)"),
)
LYAPUNOV = (
    dict.fromkeys("SP", "matrix d d"),
    ["S > 0", "P >= S"],
    "trace(P*S) >= {}*trace(P)",
    ("lambda_min(S)", "lambda_max(S)"),
)


def relation(text, statement):
    return parse_assumptions(text, statement.sorts)[0]


@pytest.mark.parametrize(("sorts", "facts", "link", "endings"), [SGD, RISK, ENTROPY, LYAPUNOV])
def test_what_follows_holds_and_a_slip_fails(sorts, facts, link, endings):
    statement, caught = read_statement(link.format(endings[0]), sorts, facts), 0
    for seed in range(4):
        probe = ModelProbe(statement, seed)
        assert probe.test(statement.links[0]).holds
        assert all(probe.test(fact).holds for fact in statement.assumptions)
        caught += probe.test(relation(link.format(endings[1]), statement)).fails
    assert caught >= 3


def test_new_entries_keep_their_values():
    statement = read_statement("a[1] <= a[2]", {"a": "sequence of real"}, ["a[2] == 2*a[1]"])
    probe = ModelProbe(statement)
    first, second, other = (probe.values(parse_term(f"a[{i}]", statement.sorts)) for i in (1, 2, 7))
    assert second == pytest.approx([2 * x for x in first])
    assert other == probe.values(parse_term("a[3 + 4]", statement.sorts)) != first
    assert probe.test(relation("a[2] - a[1] <= a[1]", statement)) == Reading(holds=True, gap=0)


def test_facts_that_cannot_be_met_leave_no_model():
    statement = read_statement("x == y", VECTORS, ["norm(x) <= 1", "norm(y)^2 < -1"])
    probe = ModelProbe(statement)
    assert (probe.models, probe.test(statement.links[0])) == (0, Reading())


def test_shapes_that_do_not_fit_give_no_answer():
    statement = read_statement("x == y", VECTORS, [])
    misfit = relation("x <= y + 1", statement)
    assert ModelProbe(statement).test(misfit) == Reading()
    assert ModelProbe(replace(statement, assumptions=(misfit,))).models == 0


def test_long_nested_sums_are_given_up():
    sums = "sum(sum(sum(a[i*j*k], i, 1, n), j, 1, n), k, 1, n) == 1"
    statement = read_statement(sums, {"a": "sequence of real", "n": "int [900, oo)"}, [sums])
    assert ModelProbe(statement).test(statement.links[0]) == Reading()


def test_a_failure_that_chance_would_miss_is_sought_and_kept():
    statement = as_statement(
        read_statement("x + y <= 1000", {"x": "real", "y": "real"}, ["x >= y"])
    )
    probe, (link,) = ModelProbe(statement, models=3), statement.links
    assert probe.test(link).holds
    assert probe.seek_failure(link) and probe.test(link).fails
    assert probe.test(statement.assumptions[0]).holds


def test_no_failure_is_found_of_what_follows():
    statement = as_statement(read_statement("2*x >= x + y", {"x": "real", "y": "real"}, ["x >= y"]))
    assert not ModelProbe(statement).seek_failure(statement.links[0])


@pytest.mark.parametrize(("bound", "can_fail"), [("c + 40*d", True), ("c + 40*d + 1/d", False)])
def test_a_model_is_moved_toward_a_failure_and_back(bound, can_fail):
    claim = as_statement(read_statement(f"r <= {bound}", {}, ["d > 0", "r <= c + 1/d"]))
    probe, (link,) = ModelProbe(claim), claim.links
    gaps = probe.gaps(link)
    assert probe.can_fail(link) == can_fail  # at d = 1/10, r - c may be 10
    assert probe.gaps(link) == gaps


def test_a_move_is_seen_by_terms_that_were_worked_out_after_the_model_was_built():
    sorts = dict.fromkeys("AB", "map to random matrix symmetric")
    weyl = "lambda_min(A(1)) >= lambda_min(B(1)) - norm(A(1) - B(1))"
    claim = as_statement(read_statement(weyl, sorts))
    probe = ModelProbe(claim)
    assert probe.test(claim.links[0]).holds and not probe.can_fail(claim.links[0])


def test_values_are_listed_at_each_member_of_a_range():
    claim = read_statement("n >= 0", {"n": "int"}, ["n == 3", "forall i in 1..n: i > 0"])
    probe = ModelProbe(claim, models=1)
    assert probe.values(claim.assumptions[1].body.left, claim.assumptions[1:]) == [1, 2, 3]


def test_no_failure_is_taken_from_a_model_that_has_shrunk_to_rounding():
    given = ["s > 0", "E(D^2) <= s^2"]
    claim = as_statement(read_statement("sqrt(E(D^2)) <= s", {"D": "random real"}, given))
    probe, (link,) = ModelProbe(claim, models=4), claim.links
    assert probe.test(link).holds
    assert not probe.can_fail(link)
