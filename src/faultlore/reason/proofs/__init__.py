"""Proofs, found on demand by working backwards from a fact."""

from faultlore.reason.proofs.prover import Proof, Prover

__all__ = ["Proof", "Prover"]
