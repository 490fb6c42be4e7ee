"""How the letters of a check answer to those of a paper, where several claims say the same."""

SERIES = (
    "In the code, Series([$c_0, c_1, \\dots$]) is a truncated power series, [$k$] takes its "
    "coefficient of degree $k$, and Series.variable($c, n$) is $c$ plus the variable, to $n$ terms."
)
CURVE_SERIES = (
    f"{SERIES} Curve($a$) is $y^2 = f(x) = x^3 + ax^2 + x$. The letters $a$ and $b$ are $A$ and "
    "$A'$, and $c$ is any next coefficient."
)
KERNEL_POINT = "The paper's kernel point $(X_3 : Z_3)$ or $(X_4 : Z_4)$ is $(X_K : Z_K)$ here."
KERNEL_R = "The paper's kernel generator $R$ is $K$ here, and $a_0$ is its $A$."
DUAL_OF_THREE = (
    rf"{KERNEL_R} The degenerate cases say that $\phi(P) = \pm T$, which $[3]P \ne O$ rules out."
)
PARTS = r"The parts $a_0$ and $a_1$ are $\mathrm{re}$ and $\mathrm{im}$ here."
SECOND_ARGUMENT = "The pairing's second argument $Q$ is $U$ here."
FIRST_AND_SECOND = "The points with the indices 1, 2 and 3 are $P$, $Q$ and $D = P - Q$ here."
ENTANGLED = "The paper's $u$ is $u_0^2$ here. The letters $u$, $v$ and $w$ name results."
KEY_SCALARS = (
    r"Here $(a_0, b_0, a_1, b_1)$ is $(\alpha_P, \beta_P, \alpha_Q, \beta_Q)$, and $S_1$ and $S_2$ "
    r"are $R_1$ and $R_2$. The scalars that are sent, $(\tilde\alpha_P, \tilde\alpha_Q, "
    r"\tilde\beta_Q)$, are $(t_1, t_2, t_3)$. All is linear in the points, so they are free "
    "symbols."
)
SECRET = "The secret is $k$ here. All is linear in the points, so they are free symbols."
TABLE_ROW = (
    r"Here $(x, y)$ is the paper's $(x_1, y_1)$, $m_1$ and $m_2$ are its $\lambda_1$ and "
    r"$\lambda_2$, and an input $g$ is the running value for $\psi(P)$."
)
TANGENT_SIGN = (
    "The specification writes a line as $y_U$ minus its height, which is $-g$. Hence the sign in "
    "the check, which the final exponentiation removes. The paper's $a$ in a count is our ap."
)
DERIVED = (
    "The specification only supplies the symbols. The right side of each check is the result of "
    "the derivation."
)
