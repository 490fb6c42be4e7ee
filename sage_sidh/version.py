"""The package's version, which every generated file records."""

VERSION = "0.3.0"
