"""The back end for LEGO's firmware.

`plan` runs `analysis`, `lowering`, `peepholes` and `allocation`; then `direct` or `nqc` writes the result.
"""
