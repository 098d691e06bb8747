"""Jobs that span the layers below: install, doctor, status, tidy, close, check."""
