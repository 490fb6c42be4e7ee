"""
Reading a Python or Sage function, by calling it.

``function`` traces it and then checks the trace against more calls. It uses ``call`` to pass named
inputs and collect what the caller sees, ``placeholders`` as the arguments of a trace, and
``execution_path`` to notice a function that does not always run the same instructions.
"""
