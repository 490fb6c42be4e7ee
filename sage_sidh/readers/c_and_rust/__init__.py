"""
Reading C and Rust functions from their source, without a build.

``entry`` plays the caller: it sets up memory for the arguments, runs the function and names the
results. ``machine`` is that memory. It computes integers and addresses outright, and only records
field arithmetic. ``reader`` holds what the two languages share, and the modules that begin with
``c_`` and ``rust_`` give each its names, statements and expressions.
"""
