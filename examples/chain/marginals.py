"""A CRF's best states and marginals, from arrays of log weights."""

import numpy as np

import dedux

scores = {
    "emission": np.array([[2.0, 0.0], [0.0, 0.5], [1.0, 0.0]]),  # by position and state
    "transition": np.array([[1.0, -1.0], [-1.0, 1.0]]),  # states like to stay as they are
}
crf = dedux.load("chain")
print(crf.run(scores).output)
print(crf.chart(scores).gradient("emission").round(3))
