"""Hypothesis strategies for the paper's sizes: prompts to length 128, and up to 64 tasks."""

from typing import Any

from hypothesis import strategies as st

from lemmacheck.proofs_checks import strategies
from lemmacheck.theory import MarkovTasks, TransitionCounts, transition_counts

LONGEST, MOST_TASKS = 128, 64
AT_SIZE: dict[str, Any] = {
    "title": "On drawn prompts and families",
    "remark": f"prompts to length {LONGEST}, and up to {MOST_TASKS} tasks",
    "cost": 2,
}


def drawn_prompts(
    shortest: int, longest: int = LONGEST, states: int = 2, order: int = 1
) -> st.SearchStrategy[TransitionCounts]:
    """The length is drawn first, so that long prompts are as common as short ones."""

    def prompt(length: int, noise: bytes) -> TransitionCounts:
        tokens = [byte % states for byte in noise[:length]]
        return transition_counts(tokens, states=states, order=order)

    noise = st.binary(min_size=longest, max_size=longest)
    return st.builds(prompt, st.integers(shortest, longest), noise)


def drawn_families(states: int = 2, order: int = 1) -> st.SearchStrategy[MarkovTasks]:
    """A few tasks, all but the first repeated. Equal rivals are what makes a factor K - 1 tight."""

    def repeated(few: MarkovTasks, K: int) -> MarkovTasks:
        first, *rivals = few.matrices
        return MarkovTasks([first, *(rivals * K)[: max(K - 1, len(rivals))]])

    few = strategies.task_families(states=states, order=order, min_tasks=2)
    return st.builds(repeated, few, st.integers(2, MOST_TASKS))
