@echo off
rem Written by `ctx install`. Runs ctx from cmd or PowerShell.
setlocal
set "CTX_PYTHON="
for /f "usebackq delims=" %%p in ("%~dp0runtime") do if not defined CTX_PYTHON set "CTX_PYTHON=%%p"
"%CTX_PYTHON%" -I -m ctxlib %*
