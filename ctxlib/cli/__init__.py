"""The command line: arguments in, text or JSON out. The rules live in the layers below."""
