"""Arguments in, text out. This is the only code that prints."""
