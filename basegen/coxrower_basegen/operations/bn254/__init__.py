"""The optimal ate pairing on BN254. docs/pairing.md has the method."""
