"""What the typed claims of both audits share: their domains, and one lemma on sums."""

from collections.abc import Callable

from lemmacheck.proofs_checks import Paper

PATIENT = 120  # seconds, so that a claim that takes two is still proved on a busy machine


def ranging_over(domain: str) -> Callable[[str], dict[str, str]]:
    return lambda names: dict.fromkeys(names.split(), domain)


# They are joined as in `inside("p q") | counts("N")`.
real = ranging_over("real")
positive = ranging_over("real (0, oo)")
nonnegative = ranging_over("real [0, oo)")
inside = ranging_over("real (0, 1)")
unit = ranging_over("real [0, 1]")
counts = ranging_over("int [0, oo)")
sizes = ranging_over("int [1, oo)")
random = ranging_over("random real")
sequences = ranging_over("sequence of real")
random_sequences = ranging_over("sequence of random real")


def sifting(paper: Paper, id: str) -> None:
    term = "indicator(k == i)*a[k]"
    paper.claim(
        id,
        f"sum({term}, k, 1, K) == a[i]",
        vars=sequences("a") | sizes("K i"),
        assume=["i <= K"],
        proof=[
            f"sum({term}, k, 1, i - 1) == 0 and sum({term}, k, i + 1, K) == 0",
            f"sum({term}, k, 1, i) == a[i]",
        ],
        title="An indicator picks one term of a sum",
    )
