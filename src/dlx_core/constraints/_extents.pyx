"""The propagator of Regions. Facts are vertices, and those that are true form *components*, which grow into regions.

Regions are small, so it keeps no structure, and walks round the vertices that were settled since it last looked. For
regions of 4 vertices:

    ■ ■ a ■ ■        ■ true    · false    a, b, c open
    · · · b ·        a must be false, since it would make a component of 5.
    c · ■ ? ·        c must be false, since it lies in a pocket of 1. Without b, the lowest ■ lies in one of 2.

With a root, there is at most one region. A vertex is then also false if the true vertices and the cheapest path from
the root to that vertex would be too many together.
"""

cimport cython
from libc.stdint cimport int64_t

from dlx_core._memory cimport Ints, push
from dlx_core.constraints._graph cimport Graph, graph_of
from dlx_core.constraints.hook cimport FALSE, OPEN, REJECTION, TRUE, Propagator, blame, demand, put, seen

cdef enum:
    NONE = -1
    FAR = 1 << 29  # the distance of a vertex that was not reached
    LARGEST_TO_PROBE = 40  # for regions up to this size, each exit of a component is tried as a cut vertex

# Why a vertex cannot be true, as the hint of a demand. The hint for a true vertex is the component that needs it.
cdef enum:
    TOO_LARGE = -1
    IN_A_POCKET = -2
    TOO_FAR = -3
    NO_ROOT = -4


@cython.final
cdef class Extents(Propagator):
    cdef Graph graph
    cdef int least, most
    cdef bint single  # the first vertex to turn true becomes the root

    # On the trail.
    cdef int* told  # the n_told settled vertices, oldest first; the first n_examined have been looked at
    cdef int n_told, n_examined
    cdef int root

    cdef int culprit, cause  # of the last rejection: a true vertex, and why it cannot be true
    cdef bint explaining  # whether walks see the facts as they were at the time of a demand

    # Scratch for walks. Each raises `stamp`, so that marks never need clearing.
    cdef int64_t stamp, round
    cdef int64_t* mark  # by vertex: the last walk that met it
    cdef int64_t* examined  # by vertex: the last round in which it was examined
    cdef int* queue  # the vertices of the last walk
    cdef Ints border  # the vertices at which the last walk stopped
    cdef Ints exits  # the open vertices beside the component that is being examined
    cdef Ints ring, next_ring  # the vertices at one distance, and at the next
    cdef int* from_root  # by vertex: a distance
    cdef int* from_target

    def __init__(self, ends, int n_vertices, int least, int most, int root, bint single):
        if not (1 <= least <= most and NONE <= root < n_vertices):
            raise ValueError("the sizes must start from 1, and the root must be a vertex")
        self.single = single and root == NONE
        self.graph, self.least, self.most, self.root = graph_of(self, ends, n_vertices), least, most, root
        self.told, self.queue = self.ints(n_vertices, 0), self.ints(n_vertices, 0)
        self.from_root, self.from_target = self.ints(n_vertices, 0), self.ints(n_vertices, 0)
        self.mark = <int64_t*>self.zeros(n_vertices, sizeof(int64_t))
        self.examined = <int64_t*>self.zeros(n_vertices, sizeof(int64_t))
        self.own(&self.border)
        self.own(&self.exits)
        self.own(&self.ring)
        self.own(&self.next_ring)

    cdef int on_start(self) except -1 nogil:
        if self.n_facts != self.graph.n_vertices:
            with gil:
                raise ValueError("the constraint needs one fact a vertex")
        cdef int v
        self.round += 1
        for v in range(self.n_facts):
            self.examine_pocket(v)  # which cannot reject, as no vertex is true yet
        return 1

    cdef int on_fact(self, int v, bint value) except -1 nogil:
        self.told[self.n_told] = v
        put(self, &self.n_told, self.n_told + 1)
        if value and self.single and self.root == NONE:
            put(self, &self.root, v)
        if value and self.root != NONE and self.values[self.root] == OPEN:
            demand(self, self.root, True, v)
        return 1

    cdef int on_complete(self) except -1 nogil:
        return self.on_fixpoint()

    cdef int on_fixpoint(self) except -1 nogil:
        cdef int i, k, v, to
        if self.n_examined == self.n_told:
            return 1
        self.round += 1
        self.explaining = False
        for i in range(self.n_examined, self.n_told):
            v = self.told[i]
            if self.values[v] == TRUE:
                if not self.examine_component(v):
                    return 0
                continue
            for k in range(self.graph.first[v], self.graph.first[v + 1]):
                to = self.graph.arcs[k].to
                if self.values[to] == TRUE and not self.examine_component(to):
                    return 0
                if self.values[to] == OPEN and not self.examine_pocket(to):
                    return 0
        put(self, &self.n_examined, self.n_told)
        return self.root == NONE or self.examine_distances()

    cdef inline int reject(self, int culprit, int cause) noexcept nogil:
        self.culprit, self.cause = culprit, cause
        return 0

    cdef inline int rule_out(self, int v, int cause) except -1 nogil:
        if self.values[v] == TRUE:
            return self.reject(v, cause)
        if self.values[v] == OPEN:
            demand(self, v, False, cause)
        return 1

    cdef inline int value_of(self, int v) noexcept nogil:
        return seen(self, v) if self.explaining else self.values[v]

    cdef int walk(self, int start, bint through_open, int blocked, int enough) except -1 nogil:
        """Walks through true vertices, and perhaps open ones, until it has met enough. Returns how many it met."""
        cdef int head = 0, tail = 1, k, v, to, value
        self.stamp += 1
        self.border.size = 0
        self.queue[0], self.mark[start] = start, self.stamp
        while head < tail < enough:
            v = self.queue[head]
            head += 1
            for k in range(self.graph.first[v], self.graph.first[v + 1]):
                to = self.graph.arcs[k].to
                if self.mark[to] == self.stamp or to == blocked:
                    continue
                self.mark[to], value = self.stamp, self.value_of(to)
                if value == TRUE or (value == OPEN and through_open):
                    self.queue[tail] = to
                    tail += 1
                else:
                    push(&self.border, to)
        self.desk.work += 15 * <int64_t>tail
        return tail

    cdef int examine_pocket(self, int v) except -1 nogil:
        """Rules out the vertices round v if false ones leave too little room for a region."""
        cdef int i, room
        if self.examined[v] == self.round or self.root != NONE:  # the distances from a root say more
            return 1
        room = self.walk(v, True, NONE, self.least)
        for i in range(room):
            if self.values[self.queue[i]] == OPEN:
                self.examined[self.queue[i]] = self.round
            if room < self.least and not self.rule_out(self.queue[i], IN_A_POCKET):
                return 0
        return 1

    cdef int examine_component(self, int v) except -1 nogil:
        """Rules out the exits that would make v's component too large, and demands those that it needs to grow."""
        cdef int i, size, way_out
        cdef bint has_root = self.root == NONE
        if self.examined[v] == self.round:
            return 1
        size = self.walk(v, False, NONE, self.most + 1)
        if size > self.most:
            return self.reject(v, TOO_LARGE)
        for i in range(size):
            self.examined[self.queue[i]] = self.round
            has_root |= self.queue[i] == self.root
        self.exits.size = 0
        for i in range(self.border.size):
            if self.values[self.border.data[i]] == OPEN:
                push(&self.exits, self.border.data[i])
        if size < self.least or not has_root:
            if not self.exits.size or self.walk(v, True, NONE, self.least) < self.least:
                return self.reject(v, IN_A_POCKET)
            if self.exits.size == 1:
                demand(self, self.exits.data[0], True, v)
            elif size < self.least <= LARGEST_TO_PROBE:
                for i in range(self.exits.size):
                    way_out = self.exits.data[i]
                    if self.walk(v, True, way_out, self.least) < self.least:
                        demand(self, way_out, True, v)
        if self.root == NONE and self.most < self.n_facts:
            for i in range(self.exits.size):
                way_out = self.exits.data[i]
                if size == self.most or self.walk(way_out, False, NONE, self.most + 1) > self.most:
                    demand(self, way_out, False, TOO_LARGE)
        return 1

    cdef int spare(self) noexcept nogil:
        """How many more vertices the region of the root can take."""
        cdef int v, spare = self.most
        for v in range(self.n_facts):
            spare -= v == self.root or self.value_of(v) == TRUE
        return spare

    cdef int measure(self, int start, int* distance, int limit, bint through_false) except -1 nogil:
        """Finds for each vertex how many more must turn true for a path from `start` to it, up to a limit.

        A false vertex gets the distance that it would have if it were open.
        """
        cdef int v, k, to, head, d = 0
        for v in range(self.n_facts):
            distance[v] = FAR
        distance[start] = 0
        self.ring.size = self.next_ring.size = 0
        push(&self.ring, start)
        while self.ring.size:
            head = 0
            while head < self.ring.size:
                v = self.ring.data[head]
                head += 1
                for k in range(self.graph.first[v], self.graph.first[v + 1]):
                    to = self.graph.arcs[k].to
                    if distance[to] != FAR:
                        continue
                    if to == self.root or self.value_of(to) == TRUE:
                        distance[to] = d
                        push(&self.ring, to)
                    elif d < limit:
                        distance[to] = d + 1
                        if through_false or self.value_of(to) == OPEN:
                            push(&self.next_ring, to)
            self.ring, self.next_ring = self.next_ring, self.ring
            self.next_ring.size = 0
            d += 1
        self.desk.work += 10 * <int64_t>self.n_facts
        return 0

    cdef int examine_distances(self) except -1 nogil:
        cdef int v, spare = self.spare()
        if self.values[self.root] == FALSE:
            for v in range(self.n_facts):
                if not self.rule_out(v, NO_ROOT):
                    return 0
            return 1
        if spare < 0:
            return self.reject(self.root, TOO_FAR)
        self.measure(self.root, self.from_root, spare, False)
        for v in range(self.n_facts):
            if self.from_root[v] == FAR and not self.rule_out(v, TOO_FAR):
                return 0
        return 1

    cdef int on_explain(self, int fact, int hint) except -1 nogil:
        cdef int i
        self.explaining = True
        if fact == REJECTION:
            fact, hint = self.culprit, self.cause
            if seen(self, fact) != OPEN:
                blame(self, fact)
        if self.single and self.root != NONE and self.root != fact and seen(self, self.root) == TRUE:
            blame(self, self.root)
        if hint == NO_ROOT or (hint >= 0 and fact == self.root):
            blame(self, self.root if hint == NO_ROOT else hint)
            return 1
        if hint == TOO_FAR:
            return self.explain_distance(fact)
        if hint == TOO_LARGE:
            self.walk(fact, False, NONE, self.most + 1)
            for i in range(1, self.most + 1):
                blame(self, self.queue[i])
            return 1
        if hint == IN_A_POCKET:
            self.walk(fact, True, NONE, FAR)
        else:
            blame(self, hint)
            self.walk(hint, True, fact, FAR)
        return self.blame_border()

    cdef int blame_border(self) except -1 nogil:
        cdef int i
        for i in range(self.border.size):
            blame(self, self.border.data[i])
        return 1

    cdef int explain_distance(self, int target) except -1 nogil:
        """Blames the false vertices that block a path that is short enough, and the true ones if they are needed."""
        cdef int v, spare = self.spare()
        cdef int own_cost = target != self.root and seen(self, target) != TRUE
        if spare >= 0:
            self.measure(self.root, self.from_root, FAR, False)
            if self.from_root[target] == FAR:  # it cannot be reached at any cost
                self.walk(target, True, NONE, FAR)
                return self.blame_border()
            self.measure(target, self.from_target, spare, True)
        for v in range(self.n_facts):
            if seen(self, v) == TRUE:
                if v != target:
                    blame(self, v)
            elif seen(self, v) == FALSE and spare >= 0:
                # Both distances count v, and neither counts the target.
                if self.from_root[v] + self.from_target[v] - 1 + own_cost <= spare:
                    blame(self, v)
        return 1
