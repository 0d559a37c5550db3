from lemmacheck.proofs_checks import Paper
from .notation import *
from . import concentration
from .concentration import DEVIATION
section = Paper(NAME)
section.include(concentration.section)

B_K = DEVIATION.replace("v", "rho")
SIZES = declared("u rho: real (0, oo)", "K: int [1, oo)")
U = "log(4/delta)"
def sampling(u="u"): return f"8*sqrt({u}/(K*rho))"
FAMILY = declared("task: sequence of random opaque", "K: int [1, oo)")
def bayes(L="L[k]", P="G[k]"): return f"{total(f'{L}*{P}')}/{total(L)}"
def drawn(*terms): return ["independent(task[1..K])", *(f"{EACH} known({x} | task[k])" for x in terms)]
section.claim("proposition-1",
    f"P(abs({bayes()} - A/rho) <= {sampling(U)}) >= 1 - delta",
    vars=FAMILY | declared("L G: sequence of random real", "A: real", "rho: real (0, oo)", "delta: real (0, 1)"),
    assume=[*drawn("L[k]", "G[k]"), f"{EACH} 0 < L[k] <= 1", f"{EACH} 0 <= G[k] <= 1", f"{EACH} E(L[k]) == rho", f"{EACH} E(L[k]*G[k]) == A", f"K >= 32*{U}/rho"],
    proof=[
      f"use proposition-1/step-mean with X[k] = L[k]; m = rho; u = {U}",
      "0 <= G[1] <= 1 and L[1] > 0 and E(L[1]*G[1]) == A and E(L[1]) == rho",
      "E(L[1]*G[1]) <= E(L[1])",
      f"use proposition-1/step-mean with X[k] = L[k]*G[k]; m = A; u = {U}",
      f"use proposition-1/step-ratio with W = {total('L[k]')}; V = {total('L[k]*G[k]')}",
      f"use proposition-1/step-eight with u = {U}",
      f"use proposition-1/step-union with error = abs({bayes()} - A/rho); x = abs({total('L[k]')}/K - rho); y = abs({total('L[k]*G[k]')}/K - A); b = {B_K.replace('u', U)}; B = {sampling(U)}",
    ],
    example={"K": "45", "task": {str(k): ["a"] for k in range(1,46)}, "L": {str(k): ["1"] for k in range(1,46)}, "G": {str(k): ["1/2"] for k in range(1,46)}, "A": "1/2", "rho": "1", "delta": "99/100"},
)
section.claim("proposition-1/step-mean",
    f"P(abs({total('X[k]')}/K - m) >= {B_K}) <= 2*exp(-u)",
    vars=SIZES | declared("X: sequence of random real", "m: real"),
    assume=["independent(X[1..K])", f"{EACH} 0 <= X[k] <= 1", f"{EACH} E(X[k]) == m", "m <= rho"],
    proof=[f"{EACH} X[k]^2 <= X[k]", f"{EACH} E(X[k]^2) <= m", f"{EACH} Var(X[k]) <= rho", "use corollary-2 with v = rho"],
)
section.claim("proposition-1/step-ratio",
    "abs(V/W - A/rho) <= (abs(W/K - rho) + abs(V/K - A))/rho",
    vars=declared("W rho: real (0, oo)", "V A: real", "K: int [1, oo)"), assume=["0 <= V <= W"], proof=["use proposition-1/step-four with f = V/W; x = W/K - rho; y = V/K - A"])
section.claim("proposition-1/step-four", "abs(y - f*x)/rho <= (abs(x) + abs(y))/rho", vars=declared("x y: real", "f: real [0, 1]", "rho: real (0, oo)"))
section.claim("proposition-1/step-eight", f"4*{B_K}/rho <= {sampling()}", vars=SIZES, assume=["K >= 32*u/rho"])
section.claim("proposition-1/step-union",
    "P(error <= B) >= 1 - P(x >= b) - P(y >= b)",
    vars=declared("error x y: random real", "b B: real", "rho: real (0, oo)"),
    assume=["error <= (x + y)/rho", "2*b/rho <= B"],
    proof=["indicator(error <= B) >= 1 - indicator(x >= b) - indicator(y >= b)"])

# retrieval
TIES = declared("tie: sequence of int [0, 1]", "K m: int [1, oo)")
section.claim("corollary-1", "1 > 0")
W = "mu*exp(-t*least)"
section.claim("corollary-1/step-weights",
    f"abs({bayes()} - c) <= (K - m)*exp(-t*Delta)",
    vars=TIES | declared("L G D: sequence of real", "t mu: real (0, oo)", "least Delta: real", "c: real [0, 1]"),
    assume=[f"{EACH} L[k] == mu*exp(-t*D[k])", f"{EACH} 0 <= G[k] <= 1", f"{total('tie[k]')} == m", f"{total('tie[k]*G[k]')} == m*c", f"{EACH} tie[k]*(D[k] - least) == 0", f"{EACH} D[k] - least >= Delta*(1 - tie[k])"],
    proof=[
      f"{EACH} use corollary-1/step-37 with L = L[k]; D = D[k]; tie = tie[k]",
      f"use corollary-1/step-sums with w = {W}; B = exp(-t*Delta)",
    ])
section.claim("corollary-1/step-sums",
    f"abs({bayes()} - c) <= (K - m)*B",
    vars=TIES | declared("L G: sequence of real", "w B: real (0, oo)", "c: real [0, 1]"),
    assume=[f"{EACH} 0 <= L[k] - tie[k]*w <= (1 - tie[k])*w*B", f"{EACH} 0 <= G[k] <= 1", f"{total('tie[k]')} == m", f"{total('tie[k]*G[k]')} == m*c"],
    proof=[
      f"0 <= {total('L[k] - tie[k]*w')} <= {total('(1 - tie[k])*w*B')}",
      f"0 <= {total('(L[k] - tie[k]*w)*G[k]')} <= {total('L[k] - tie[k]*w')}",
      f"use corollary-1/step-bound with V = {total('L[k]*G[k]')}; W = {total('L[k]')}; B = (K - m)*B",
    ])
section.claim("corollary-1/step-37",
    f"0 <= L - tie*{W} <= (1 - tie)*{W}*exp(-t*Delta)",
    vars=declared("tie: int [0, 1]", "L D least Delta: real", "t mu: real (0, oo)"),
    assume=["L == mu*exp(-t*D)", "tie*(D - least) == 0", "D - least >= Delta*(1 - tie)"])
section.claim("corollary-1/step-bound", "abs(V/W - c) <= B", vars=declared("V W B: real", "c: real [0, 1]", "m: int [1, oo)", "w: real (0, oo)"), assume=["0 <= V - m*w*c <= W - m*w <= B*w"])
section.claim("corollary-1/step-sift", f"{total('indicator(k == best)*a[k]')} == a[best]", vars=declared("a: sequence of real", "K best: int [1, oo)"), assume=["best <= K"],
    proof=["sum(indicator(k == best)*a[k], k, 1, best - 1) == 0", "sum(indicator(k == best)*a[k], k, best + 1, K) == 0"])
