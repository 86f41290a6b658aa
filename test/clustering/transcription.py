"""The paper's algorithm, line by line, with the readings that docs/algorithm.md lists.

It is the reference for `MSoinn.paper`, and shares no code with it. Nodes are ids that rise with
age, and `min` and `max` return the first of equals, so the oldest node wins every tie.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np


def norm(vector):
    return math.sqrt(vector.dot(vector))


def pair(a, b):
    return (min(a, b), max(a, b))


@dataclass
class Transcription:
    tau: float | None = None
    phi: float | None = None
    psi: float = 1.0
    cleanup_interval: int = 100
    max_edge_age: int = 50
    c1: float = 0.1
    c2: float = 0.01
    connect_new_nodes: bool = True
    remove_longest_edge: bool = True
    remove_sparsest_node: bool = True
    insert_nodes: bool = True
    prune: bool = True
    join_clusters: bool = True

    def __post_init__(self):
        self.p, self.sig, self.err, self.age = {}, {}, {}, {}
        self.count = 0
        self.ids = itertools.count()

    def matches(self, network):
        """Whether a network has the very same nodes, signals and edges."""
        return (
            network.node_ids.tolist() == list(self.p)
            and network.patterns.tolist() == [p.tolist() for p in self.p.values()]
            and network.signals.tolist() == list(self.sig.values())
            and [tuple(edge) for edge in network.edges.tolist()] == sorted(self.age)
        )

    def learn(self, p):
        """Returns the node that won or was created."""
        self.dim = len(p)  # 1
        self.count += 1  # 2
        if len(self.p) < 2:  # 3
            return self.create(p)
        d = {n: norm(p - self.p[n]) for n in self.p}  # 4
        s1 = min(d, key=d.get)
        s2 = min((n for n in d if n != s1), key=d.get)
        thr1, thr2 = self.threshold(s1), self.threshold(s2)  # 5
        if d[s1] > thr1 or d[s2] > thr2:  # 6
            winner = self.step_6(p, s1, d[s1] <= thr1)
        else:
            winner = self.step_7(p, s1, s2)
        if self.count >= self.cleanup_interval:
            self.step_8()
        return winner

    def threshold(self, s):
        if self.tau is not None:
            return math.sqrt(self.tau**2 * self.dim)
        if self.neighbours(s):
            return max(self.distance(s, n) for n in self.neighbours(s))
        return min(self.distance(s, n) for n in self.p if n != s)

    def step_6(self, p, s1, within):
        connect = False
        if self.connect_new_nodes and within:
            c = next(c for c in self.clusters() if s1 in c)
            mean = sum(self.p[n] for n in c) / len(c)
            condition_1 = norm(mean - p) > norm(mean - self.p[s1])
            connect = condition_1 and norm(p - self.p[s1]) > self.average_distance(c)
        new = self.create(p)
        if connect:
            self.age[pair(new, s1)] = 0
        return new

    def step_7(self, p, s1, s2):
        for n in self.neighbours(s1):
            self.age[pair(s1, n)] += 1
        self.age[pair(s1, s2)] = 0
        self.err[s1] += norm(self.p[s1] - p)
        self.sig[s1] += 1
        self.p[s1] = self.p[s1] + 1 / self.sig[s1] * (p - self.p[s1])
        for n in self.neighbours(s1):
            self.p[n] = self.p[n] + 0.01 * (1 / self.sig[s1]) * (p - self.p[n])
        self.age = {e: age for e, age in self.age.items() if age <= self.max_edge_age}
        return s1

    def step_8(self):
        self.count = 0
        if self.remove_longest_edge and self.age:
            length = {e: self.distance(*e) for e in self.age}
            longest = max(length.values())
            del self.age[min(e for e in length if math.isclose(length[e], longest))]
        if self.remove_sparsest_node:
            self.remove([min(self.sig, key=self.sig.get)])
        if self.insert_nodes:
            self.step_8d()
        if self.prune:
            self.step_8e()
        while self.join_clusters and self.step_8f():
            pass

    def step_8d(self):
        q = max(self.err, key=self.err.get)
        if self.neighbours(q):
            f = max(self.neighbours(q), key=self.err.get)
            r = self.create(0.5 * (self.p[q] + self.p[f]))
            self.err[r] = self.err[q]
            self.sig[r] = self.sig[q]
            self.err[q] *= 0.5
            self.err[f] *= 0.5
            self.age[pair(q, r)] = 0
            self.age[pair(r, f)] = 0
            del self.age[pair(q, f)]

    def step_8e(self):
        mean = sum(self.sig.values()) / len(self.sig)
        for degree, c in ((2, self.c2), (1, self.c1)):
            weak = [n for n in self.p if self.sig[n] < c * mean]
            self.remove([n for n in weak if len(self.neighbours(n)) == degree])
        self.remove([n for n in self.p if not self.neighbours(n)])

    def step_8f(self):
        """Returns whether two clusters were joined."""
        clusters = self.clusters()
        if len(clusters) < 2:
            return False
        of = {n: c for c in clusters for n in c}
        pairs = itertools.combinations(self.p, 2)
        d_min, a, b = min((self.distance(a, b), a, b) for a, b in pairs if of[a] is not of[b])
        if self.phi is not None:
            close = d_min < math.sqrt(self.phi**2 * self.dim)
        else:
            close = all(d_min < self.psi * self.average_distance(of[n]) for n in (a, b))
        if close:
            self.age[pair(a, b)] = 0
        return close

    def create(self, p):
        n = next(self.ids)
        self.p[n], self.sig[n], self.err[n] = np.array(p), 1, 0.0
        return n

    def remove(self, nodes):
        for n in nodes:
            del self.p[n], self.sig[n], self.err[n]
        self.age = {(a, b): age for (a, b), age in self.age.items() if a in self.p and b in self.p}

    def neighbours(self, n):
        return sorted(a if b == n else b for a, b in self.age if n in (a, b))

    def clusters(self):
        of = {n: {n} for n in self.p}
        for a, b in self.age:
            if of[a] is not of[b]:
                large, small = sorted((of[a], of[b]), key=len, reverse=True)
                large |= small
                of.update(dict.fromkeys(small, large))
        return [sorted(c) for c in {id(c): c for c in of.values()}.values()]

    def distance(self, a, b):
        return norm(self.p[a] - self.p[b])

    def average_distance(self, c):
        distances = [self.distance(a, b) for a, b in itertools.combinations(c, 2)]
        return sum(distances) / len(distances) if distances else 0.0
