"""Claims of each family, with the near misses that a careless rule would let through.

A line is `claim ; assumption ; ...`. In `{a|b|c}` the first choice makes a true claim, and the
others are slips. A line under TRAPS is false as it stands, but true in the special case that
is named. Each letter has its family's sort.
"""

POSITIVE, COUNT = "real (0, oo)", "int [1, oo)"
SORTS = {
    "vectors": {
        **dict.fromkeys("xyzpq", "vector d"),
        "c": POSITIVE,
        "t": "real [0, 1]",
        "d": COUNT,
        "N": "norm",
    },
    "functions": {
        **dict.fromkeys(["x", "y", "z", "xs"], "vector"),
        **dict.fromkeys(["L", "mu", "eta"], POSITIVE),
        "f": "function {convex smooth L|smooth L|convex}",
        "g": "function {strongly-convex mu smooth L|strongly-convex mu|convex smooth L}",
        "h": "function {convex|smooth L}",
        "s": "function {smooth L|convex}",
        "w": "sequence of vector",
        "T": COUNT,
        "t": "real [0, 1]",
    },
    "sequences": {
        **dict.fromkeys("ab", "sequence of real"),
        **dict.fromkeys("uv", "sequence of real {[0, oo)|[-1, oo)}"),
        "p": "sequence of real (0, oo)",
        "x": "sequence of vector",
        "S": "set of int",
        "T": COUNT,
        "n": "int",
        "i": "int",
        "j": "int",
        "r": "real {(0, 1)|(-1, 1)|(0, 2)}",
        "c": "real {[0, oo)|[-1, oo)}",
    },
    "probability": {
        **dict.fromkeys("XYZ", "random real"),
        "U": "random real {[0, oo)|[-1, oo)}",
        "B": "random real [0, 1]",
        "G": "random vector",
        "H": "random vector",
        "W": "sequence of random real",
        "x": "vector",
        "t": POSITIVE,
        "a": "real",
        "T": COUNT,
        "n": "int",
        "h": "function {convex|smooth 1}",
    },
    "matrices": {
        **dict.fromkeys("AB", "matrix d d {pd|psd|symmetric}"),
        **dict.fromkeys("CD", "matrix d d {psd|symmetric}"),
        **dict.fromkeys("SR", "matrix d d symmetric"),
        **dict.fromkeys("MK", "matrix d d"),
        "x": "vector d",
        "y": "vector d",
        "c": POSITIVE,
        "d": COUNT,
    },
    "asymptotics": {
        "n": "int [1, oo){ -> oo|}",
        "m": COUNT,
        "x": "real (0, 1){ -> 0|}",
        "a": POSITIVE,
        "b": POSITIVE,
        "K": "{constant |}real (0, oo)",
    },
}

TEMPLATES = {
    "vectors": """
        norm(x + y)^2 <= {2|1|3/2}*norm(x)^2 + 2*norm(y)^2
        norm(x + y)^2 <= (1 + c)*norm(x)^2 + (1 + {1/c|c})*norm(y)^2
        dot(x, y) <= c/2*norm(x)^2 + norm(y)^2/({2|4}*c)
        dot(x, y)^2 {<=|==|<} norm(x)^2*norm(y)^2
        abs(norm(x) - norm(y)) {<=|>=} norm(x - y)
        2*dot(x - y, x - z) == norm(x - y)^2 + norm(x - z)^2 {-|+} norm(y - z)^2
        norm(t*x + (1 - t)*y)^2 {<=|==} t*norm(x)^2 + (1 - t)*norm(y)^2
        norm(p - q) <= {1|1/2}*norm(x - y) ; dot(x - p, q - p) <= 0 ; dot(y - q, p - q) <= 0
        dot(x, y) <= norm(x, {1|oo})*norm(y, oo)
        norm(x, 1) <= {sqrt(d)|1|2}*norm(x)
        dot(x, y) <= norm(x, N)*norm(y, {dual(N)|N})
        norm(x + y, N) {<=|==} norm(x, N) + norm(y, N)
        dot(x, y) >= (1 - t)*norm(y)^2 ; norm(x - y) <= {t|2*t}*norm(y)
        x == y ; norm(x - y) <= 0 ; dot(x, z) == dot(y, z)
    """,
    "functions": """
        s(x - eta*grad(s, x)) <= s(x) - eta/{2|1}*norm(grad(s, x))^2 ; eta <= {1|2}/L
        s(y) <= s(x) + dot(grad(s, x), y - x) + L/{2|4}*norm(y - x)^2
        h(y) >= h(x) + dot(grad(h, {x|y}), y - x)
        h(t*x + (1 - t)*y) {<=|<} t*h(x) + (1 - t)*h(y)
        h(xs) <= h(x) ; grad(h, xs) == 0
        norm(grad(f, x) - grad(f, y))^2 <= {L|L/2}*dot(grad(f, x) - grad(f, y), x - y)
        norm(grad(f, x))^2 <= {2|1}*L*(f(x) - f(xs)) ; grad(f, xs) == 0
        g(x) - g(xs) >= mu/{2|1}*norm(x - xs)^2 ; grad(g, xs) == 0
        g(x) - g(y) <= norm(grad(g, x))^2/({2|4}*mu)
        norm(x - grad(g, x)/L - xs)^2 <= (1 - {1|2|3}*mu/L)*norm(x - xs)^2 ; grad(g, xs) == 0
        norm(x - y - eta*(grad(f, x) - grad(f, y))) <= norm(x - y) ; eta <= {2|3}/L
        s(w[T]) <= s(w[0]) ; forall k in {0|1}..T-1: w[k+1] == w[k] - {1|3}*grad(s, w[k])/L
        grad(h, x) == grad(h, y) ; {x == y|h(x) == h(y)}
    """,
    "sequences": """
        sum(a[k+1] - a[k], k, 1, T) == a[{T+1|T}] - a[1]
        sum(b[k], k, 1, T) <= a[1] - a[T+1] + c*T ; forall k in 1..{T|T-1}: b[k] <= a[k]-a[k+1] + c
        u[T] <= r^{T|(T+1)}*u[0] ; forall k in 0..T-1: u[k+1] <= r*u[k]
        a[T] <= r^T*a[0] + c/(1 {-|+} r) ; forall k in 0..T-1: a[k+1] <= r*a[k] + c
        sum(a[k]*b[k], k, 1, T)^2 <= sum(a[k]^2, k, 1, T)*sum(b[k]^2, k, {1|2}, T)
        sum(a[k], k, 1, T)^2 <= {T|1|2}*sum(a[k]^2, k, 1, T)
        sum(u[k]^2, k, 1, T) {<=|>=} sum(u[k], k, 1, T)^2
        sum(p[k]/sqrt(sum(p[l], l, 1, k)), k, 1, T) <= {2|1}*sqrt(sum(p[k], k, 1, T))
        norm(sum(x[k], k, 1, T)) {<=|==} sum(norm(x[k]), k, 1, T)
        u[i] <= sum(u[k], k, 1, T) ; {1|0} <= i ; i <= T
        sum(u[k], k, 1, T) <= sum(u[k], k, 1, T + {1|n})
        sum(u[k]*v[k], k in S) <= sum(u[k], k in S)*sum(v[k], k in S)
        sup(a[k] + b[k], k in S) {<=|==} sup(a[k], k in S) + sup(b[k], k in S)
        a[i] {<=|<} max(a[k], k in 1..T) ; 1 <= i ; i <= {T|T+1}
        prod(1 + u[k], k, 1, T) <= exp(sum(u[k], k, 1, {T|T-1}))
    """,
    "probability": """
        P(U >= t) <= E(U)/{t|(2*t)|t^2}
        P(abs(X - E(X)) >= t) <= Var(X)/{t^2|t|(2*t^2)}
        E(X)^2 {<=|==|<} E(X^2)
        E(X*Y)^2 <= E(X^2)*E({Y^2|Y})
        E(X*Y) == E(X)*E(Y) ; independent(X, {Y|Z})
        Var(X + Y) == Var(X) {+|-} Var(Y) ; independent(X, Y)
        E(X*Y*Z) == E(X)*E(Y)*E(Z) ; independent(X, Y{, Z|})
        E(E(X | Y)*{Y|Z}) == E(X*{Y|Z})
        E(X*Y | Y) == {Y|E(Y)}*E(X | Y)
        Var(E(X | Y)) {<=|==} Var(X)
        P(X >= a or Y >= a) {<=|==} P(X >= a) + P(Y >= a)
        Var(B) <= 1/{4|5}
        h(E(G)) {<=|==} E(h(G))
        E(norm(G - x)^2) == E(norm(G - E(G))^2) {+|-} norm(E(G) - x)^2
        E(dot(G, H)) == 0 ; {E(G ! H)|E(G)} == 0
        E(sum(W[k],k,1,T)^2)==sum(E(W[k]^2),k,1,T) ; forall k in 1..T: E(W[k] | W[{1|2}..k-1]) == 0
        {E(X)|X} <= a ; {X|E(X)} <= a
    """,
    "matrices": """
        trace(M*K*S) == trace({S*M*K|K*M*S})
        transpose(M*K) == {transpose(K)*transpose(M)|transpose(M)*transpose(K)}
        (S + R)^2 == S^2 + {S*R + R*S|2*S*R} + R^2
        inv(A) - inv(B) == inv(A)*({B - A|A - B})*inv(B)
        inv(B) <= inv(A) ; {A <= B|trace(A) <= trace(B)}
        trace(C*D) >= 0
        trace(S*C) <= {norm(S)|lambda_min(S)}*trace(C)
        dot(x, S*x) <= lambda_{max|min}(S)*norm(x)^2
        transpose(M)*C*{M|K} >= 0
        det(A + outer(x, x)) == det(A)*(1 + dot(x, {inv(A)|A}*x))
        dot(x, inv(C + c*eye(d))*x) <= norm(x)^2/{c|(2*c)}
        norm(M*x) {<=|==} norm(M)*norm(x)
        frobenius(M*K) <= norm(M)*{frobenius|norm}(K)
        trace(C*inv(C + c*eye(d))) <= {d|1}
        dot(x, C*y)^2 <= dot(x, C*x)*dot(y, {C|D}*y)
    """,
    "asymptotics": """
        sqrt(m/n) + m/n <~ sqrt(m/n) ; m <= {n|n^2}
        {K|m}*n + 1 <~ n
        log(n) <~ n^{K|a}
        (a + b)^2 <~ a^2 + b^{2|1}
        log(1 + x) == x + O(x^{2|3})
        a*b <~ a^2 + b^{2|3}
        a/n + sqrt(a/n) <~ a + 1/{n|n^2}
        exp({x|K*x|m*x}) - 1 <~ x
        sum(k, k, 1, n) <~ n^{2|1}
        a <~ b ; a <= {K|m}*b
    """,
}

TRAPS = {
    ("vectors", "in dimension 1"): """
        dot(x, y)^2 == norm(x)^2*norm(y)^2
        dot(x, y)*dot(y, z) == norm(y)^2*dot(x, z)
        dot(x, z) >= 0 ; dot(x, y) > 0 ; dot(y, z) > 0
        norm(x)*norm(y) == 0 ; dot(x, y) == 0
        norm(x, 1) == norm(x, oo)
        dot(x, y)*z == dot(z, y)*x
        dot(x, y)*dot(y, z)*dot(z, x) >= 0
    """,
    ("functions", "in dimension 1"): """
        dot(grad(f, x) - grad(f, y), x - y) == norm(grad(f, x) - grad(f, y))*norm(x - y)
        norm(grad(g, x) - grad(g, y))*norm(x - y) <= dot(grad(g, x) - grad(g, y), x - y)
        dot(grad(h, x), grad(h, y)) >= 0 ; grad(h, xs) == 0 ; dot(x - xs, y - xs) > 0
    """,
    ("functions", "if mu < L, or for a convex function"): """
        (L - mu)*(g(x) - g(xs)) > 0 ; grad(g, xs) == 0 ; norm(x - xs) >= 1
        s(xs) <= s(x) ; grad(s, xs) == 0
        g(x) - g(y) >= 0 ; L <= mu ; dot(grad(g, x), x - y) >= 0
    """,
    ("sequences", "if two indices differ, or a factor is positive"): """
        a[i] - a[j] <= sum(abs(a[k]), k, i, j) - 1 ; i <= j ; a[i] >= 1
        u[i] + u[j] <= sum(u[k], k, 1, T) ; 1 <= i ; i <= T ; 1 <= j ; j <= T
        a[T] <= b[0]^T*a[0] ; forall k in 0..T-1: a[k+1] <= b[0]*a[k]
        a[T] <= a[0] + 1 ; forall k in 0..T-1: a[k+1] <= a[k] + 2/T
        norm(sum(x[k], k, 1, T))^2 == T*sum(norm(x[k])^2, k, 1, T)
    """,
    ("sequences", "on a range that is not empty"): """
        sum(p[k], k, 1, n) > 0
        sum(a[k+1] - a[k], k, 1, n) == a[n+1] - a[1]
        sum(c, k, 1, n) == c*n
        a[1] <= 0 ; forall k in 1..n: a[k] <= 0
        c > 0 ; forall k in 1..n: c > 0
        sum(p[k], k in S) > 0
        a[n] <= a[0] ; forall k in 0..n-1: a[k+1] <= a[k]
    """,
    ("probability", "if independent"): """
        Var(X + Y) == Var(X) + Var(Y)
        E(X^2*Y^2) == E(X^2)*E(Y^2) ; E(X | Y) == 0
        E(X*Y*Z) == E(X)*E(Y)*E(Z) ; independent(X, Y) ; independent(Y, Z) ; independent(X, Z)
        E(X*(X + Y)) == E(X)*E(X + Y) ; independent(X, Y)
        E(W[1]*W[T]) == E(W[1])*E(W[T]) ; independent(W[1..T])
        E(W[T]*W[T+1]) == E(W[T])*E(W[T+1]) ; independent(W[1..T])
        E(E(X | Y) | Z) == E(X)
        E(X*Y | Z) == E(X | Z)*E(Y | Z) ; independent(X, Y)
        P(X >= a and Y >= a) == P(X >= a)*P(Y >= a)
    """,
    ("probability", "if nothing is random"): """
        E(abs(X)) == abs(E(X))
        indicator(X >= 0)*E(X) >= 0
        E(X*indicator(Y >= a)) == E(X)*indicator(Y >= a)
        E(1/(U + 1)) <= 1/(E(U) + 1)
        E(max(X, Y)) <= max(E(X), E(Y))
        E(X) != 0 ; X != 0
    """,
    ("matrices", "in a small dimension"): """
        trace(eye(d)) <= 3
        trace(C) <= 2*lambda_max(C)
        2*det(M) == trace(M)^2 - trace(M*M) ; d >= 2
        norm(C*D) <= lambda_max((C*D + D*C)/2)
    """,
    ("matrices", "for commuting matrices"): """
        S*R == R*S
        (S + R)*(S - R) == S^2 - R^2
        C^2 <= D^2 ; C <= D
        C*D + D*C >= 0
        inv(A*B) == inv(A)*inv(B)
        trace(S*R*S*R) == trace(S^2*R^2)
        norm(inv(A + C)*C) <= 1
        dot(x, C*D*x) >= 0
        trace(C*D*A) >= 0
    """,
    ("asymptotics", "if the constant may depend on every variable"): """
        m*n <~ n
        exp(-n*x^2) <~ 1/n
        (1 + a)^m <~ 1 + a^m
        log(2*m/x) <~ log(m)
    """,
    ("asymptotics", "if rates could be subtracted or exponentiated"): """
        exp(2*n) <~ exp(n)
        (n + m) - n <~ (n + 1) - n
        1 <~ log(m)
    """,
}
