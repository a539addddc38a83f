#include "sim/world/roster.h"

size_t roster_size(const lf_setup *setup)
{
    return sizeof(roster) + pool_capacity(setup, POOL_ACTORS) * sizeof(uint32_t);
}

void roster_forget(lf_world *world)
{
    world->scratch.roster->known = false;
}

static void roster_build(roster *list, const lf_world *world)
{
    uint32_t next[TEAM_COUNT] = {0};
    for (uint32_t i = 0; i < world->match->actor_count; i++)
        next[world->actors[i].team]++;
    list->starts[0] = 0;
    for (uint32_t team = 0; team < TEAM_COUNT; team++) {
        list->starts[team + 1] = list->starts[team] + next[team];
        next[team] = list->starts[team];
    }
    for (uint32_t i = 0; i < world->match->actor_count; i++)
        list->indices[next[world->actors[i].team]++] = i;
    list->known = true;
}

/* The teams from `first` up to `end`, less those from `gap` up to `after_gap`. */
static roster_walk walk_teams(lf_world *world, uint32_t first, uint32_t end, uint32_t gap,
                              uint32_t after_gap)
{
    roster *list = world->scratch.roster;
    if (!list->known)
        roster_build(list, world);
    const uint32_t *all = list->indices;
    return (roster_walk){world->actors, all + list->starts[first], all + list->starts[end],
                         all + list->starts[gap], all + list->starts[after_gap]};
}

roster_walk roster_enemies(lf_world *world, uint32_t team)
{
    return walk_teams(world, TEAM_PLAYERS, TEAM_COUNT, team, team + 1);
}

roster_walk roster_targets(lf_world *world, uint32_t team)
{
    uint32_t spared = world->rules->damage.friendly_fire ? 0 : 1;
    return walk_teams(world, TEAM_NONE, TEAM_COUNT, team, team + spared);
}

roster_walk roster_team(lf_world *world, uint32_t team)
{
    return walk_teams(world, team, team + 1, team, team);
}
