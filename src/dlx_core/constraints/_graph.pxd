"""An undirected graph as arrays, for the propagators that walk through one.

Each edge is listed at both its ends, as an *arc*. For the path 0 ─ 1 ─ 2:

    ends     0 1   1 2                          two by edge
    first    0     1           3     4          where each vertex's arcs start
    arcs     (0,1) (0,0) (1,2) (1,1)            the edge, and the vertex at its other end
"""

from dlx_core._memory cimport Memory, borrow

cdef struct Arc:
    int edge, to

cdef struct Graph:
    int n_vertices, n_edges
    int* ends  # two by edge
    int* first  # vertex v has arcs[first[v] .. first[v + 1] - 1]
    Arc* arcs


cdef inline Graph graph_of(Memory owner, object ends, int n_vertices) except *:
    """The graph whose edges have these ends, which are an int32 array. Its memory is freed with the owner."""
    cdef Graph graph
    cdef Py_ssize_t n
    cdef int* given = borrow(ends, &n)
    cdef int k, v
    if n % 2:
        raise ValueError("each edge needs two ends")
    graph.n_vertices, graph.n_edges = n_vertices, <int>n // 2
    graph.ends, graph.first = owner.ints(n, 0), owner.ints(n_vertices + 2, 0)
    graph.arcs = <Arc*>owner.zeros(n, sizeof(Arc))
    # A counting sort. first[v + 2] counts the arcs of v. After the sums, first[v + 1] is where they start, and it moves
    # on to their end as they are filled in.
    for k in range(n):
        if not 0 <= given[k] < n_vertices:
            raise ValueError(f"there is no vertex {given[k]}")
        graph.ends[k] = given[k]
        graph.first[given[k] + 2] += 1
    for v in range(n_vertices):
        graph.first[v + 2] += graph.first[v + 1]
    for k in range(n):
        v = given[k]
        graph.arcs[graph.first[v + 1]] = Arc(k // 2, given[k ^ 1])
        graph.first[v + 1] += 1
    return graph


cdef inline int degree(const Graph* graph, int v) noexcept nogil:
    return graph.first[v + 1] - graph.first[v]
