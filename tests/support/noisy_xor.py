"""The Noisy XOR task of Granmo's paper, for the tests and the benchmark."""

import numpy as np

from gunrack.guns.tsetlin.classifier import Classifier
from gunrack.guns.tsetlin.machine import MachineSettings

SETTINGS = MachineSettings(clauses=10, threshold=15, specificity=3.9, states=100)
INPUTS, EXAMPLES, NOISE, EPOCHS = 12, 5000, 0.4, 200


def examples(rng, noise):
    inputs = rng.integers(2, size=(EXAMPLES, INPUTS))
    inverted = rng.permutation(EXAMPLES) < noise * EXAMPLES
    return inputs, inputs[:, 0] ^ inputs[:, 1] ^ inverted


def task(seed):
    """The noisy training set and the clean test set."""
    rng = np.random.default_rng(seed)
    return examples(rng, NOISE), examples(rng, 0)


def accuracy(seed, epochs=EPOCHS):
    train, (inputs, labels) = task(seed)
    classifier = Classifier(SETTINGS, INPUTS, 2, seed)
    classifier.fit(*train, epochs)
    return np.mean(classifier.predict(inputs) == labels)
