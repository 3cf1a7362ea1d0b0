"""One answer from the entities that the tagger and the lists find in a text."""

from dataclasses import replace

from intentory.text.lookup.gazetteer import Entity

SURE = 0.9  # the confidence from which a learned entity overrules a list, and is exported
_LEAST_PRECISION = 0.5  # of a list whose matches count without the tagger


def merged(learned: list[Entity], listed: list[Entity]) -> list[Entity]:
    """From left to right. Of listed entities that overlap, the longest and surest stays."""
    found = learned
    trusted = [entity for entity in listed if entity.confidence > _LEAST_PRECISION]
    accepted: list[Entity] = []
    # The tagger chooses among lists that have the same name.
    agreed = {(entity.start, entity.end, entity.type) for entity in learned}
    trusted.sort(
        key=lambda e: (e.start - e.end, (e.start, e.end, e.type) not in agreed, -e.confidence)
    )
    for entity in trusted:
        if any(_overlap(entity, other) for other in accepted):
            continue
        rivals = [other for other in found if _overlap(entity, other)]
        others = [other for other in found if not _overlap(entity, other)]
        if (entity.start, entity.end, entity.type) in agreed:  # the tagger knows role and group
            found = others + [
                replace(e, confidence=max(e.confidence, entity.confidence)) for e in rivals
            ]
        elif any(_overrules(rival, entity) for rival in rivals):
            continue
        else:
            same = next((rival for rival in rivals if rival.type == entity.type), entity)
            found = [*others, replace(entity, role=same.role, group=same.group)]
        accepted.append(entity)
    return sorted(found, key=lambda entity: entity.start)


def of_message(
    whole: tuple[Entity, ...], requests: dict[range, tuple[Entity, ...]], listed: list[Entity]
) -> tuple[Entity, ...]:
    """The entities of the requests at these offsets. The rest of the `whole` message may be a story
    full of names, so it adds only what is `listed`, and sure numbers such as that of an order."""
    found = [
        replace(entity, start=span.start + entity.start, end=span.start + entity.end)
        for span, entities in requests.items()
        for entity in entities
    ]
    for entity in whole:
        apart = all(entity.end <= span.start or span.stop <= entity.start for span in requests)
        numbered = entity.confidence >= SURE and any(map(str.isdecimal, entity.value))
        if apart and (numbered or any(_overlap(entity, other) for other in listed)):
            found.append(entity)
    return tuple(sorted(found, key=lambda entity: entity.start))


def _overlap(one: Entity, other: Entity) -> bool:
    return one.start < other.end and other.start < one.end


def _overrules(learned: Entity, listed: Entity) -> bool:
    """A list knows best where a name of its own type ends."""
    covers = learned.start <= listed.start and listed.end <= learned.end
    return covers and learned.type != listed.type and learned.confidence >= SURE
