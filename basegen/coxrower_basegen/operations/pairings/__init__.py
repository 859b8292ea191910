"""The optimal ate pairings on BN254 and BLS12-381. docs/pairing.md explains their checks."""
