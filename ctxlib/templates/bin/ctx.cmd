@echo off
rem Written by `ctx install`. Runs ctx from cmd or PowerShell.
setlocal
set /p CTX_PYTHON=<"%~dp0runtime"
"%CTX_PYTHON%" -I -m ctxlib %*
