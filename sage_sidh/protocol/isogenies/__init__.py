r"""
Isogenies of degree `\ell^e`, as chains of isogenies of degree `\ell`.

``chains`` walks any such chain by an optimal strategy. ``three_chain`` is a faster walk for
`\ell = 3`, for where only affine results are needed. ``any_kernel`` takes the kernels that
no key exchange uses: those of composite order, and those that contain `(0, 0)`.
"""
