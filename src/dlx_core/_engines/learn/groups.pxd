"""Propagates and explains groups: at most so many of these literals are true."""

from libc.stdint cimport int8_t

from dlx_core._memory cimport Ints, push
from dlx_core._engines.learn.assignment cimport BY_GROUP, BY_LITERAL, Assignment, assign, clash
from dlx_core._engines.learn.formula cimport Group


cdef inline int propagate_group(Assignment self, int g, int literal) except -1 nogil:
    """Draws the consequences of a member of group g becoming true. Returns 0 at a conflict."""
    cdef Group group = self.formula.groups.data[g]
    cdef int* members = self.formula.members.data
    cdef int8_t* value = self.value
    cdef int k
    if group.most == 1:
        for k in range(group.first, group.end):
            if not value[members[k]]:
                assign(self, members[k] ^ 1, BY_LITERAL, literal)
            elif value[members[k]] > 0 and members[k] != literal:
                return clash(self, literal, members[k])
    elif self.n_true[g] == group.most:
        for k in range(group.first, group.end):
            if not value[members[k]]:
                assign(self, members[k] ^ 1, BY_GROUP, g)
    elif self.n_true[g] > group.most:
        self.conflict.size = 0
        explain_group(self, g, 1, self.propagated, &self.conflict)
        return 0
    else:
        return 1
    self.work += 2 * (group.end - group.first)
    return 1


cdef inline int explain_group(Assignment self, int g, int excess, int before, Ints* out) except -1 nogil:
    """Appends as many true members as the group allows, and `excess` more, from before that place on the trail."""
    cdef Group group = self.formula.groups.data[g]
    cdef int k, member, wanted = group.most + excess
    for k in range(group.first, group.end):
        member = self.formula.members.data[k]
        if wanted and self.value[member] > 0 and self.variables[member >> 1].position < before:
            push(out, member)
            wanted -= 1
    self.work += 2 * (group.end - group.first)
    return 0
