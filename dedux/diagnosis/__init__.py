"""Why a spec gave its answer: proofs, missing items, missed references, and differences."""
