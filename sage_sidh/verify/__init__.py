"""
Everything that gives a verdict. Each package here uses only those before it:

- ``specs``: what formulas must compute, from the group law. This is the part that users must trust.
- ``prover``: decides whether a formula meets a specification, and writes a certificate.
- ``report``: how a verdict is shown. The module ``results`` holds the verdicts themselves.
- ``catalogue``: the claims of the papers, which the module ``audit`` runs.
  ``places`` says where each stands in a report, and ``exposition`` prepares it for the page.
- ``user_code``: the same for a user's own formulas and manifests.

``derive`` obtains formulas from first principles, and ``recheck`` runs stored certificates again.
``check`` stands apart: it judges stored tables, with Sage's curves.
"""
