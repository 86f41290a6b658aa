"""Tell which entry the views of a showing belong to."""

from collections.abc import Sequence

from msoinn_ros.association.lessons import Part
from msoinn_ros.association.links import Associations, Partner, State
from msoinn_ros.association.matches import Match
from msoinn_ros.association.timeline import typical_distances


def place_views(
    views: Sequence[Match], associations: Associations, taught: tuple[str, Partner] | None = None
) -> Part:
    """Return the one entry that the views of a showing are of, if there is one.

    They are if they typically lie within `same` of it, or if one view does and it already has the
    answer that is being `taught`. A lesson never joins two entries.
    """
    modality, showing, same = views[-1].modality, views[-1].showing, views[-1].radii.same
    touched, seen = None, None
    for typical, least, cluster in typical_distances(views):
        state = associations.state(modality, cluster)
        if state is State.SEEN:
            seen = cluster if seen is None and typical <= same else seen
        elif state and typical <= same:
            return Part(showing, (cluster,))
        elif taught and touched is None and least <= same:
            partner = associations.partner(modality, cluster, taught[0])
            touched = cluster if partner and associations.agree(partner, taught[1]) else None
    return Part(showing, supersedes=seen) if touched is None else Part(showing, (touched,))
