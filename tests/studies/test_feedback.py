from turnout_lib.simulate.season import simulate_season
from turnout_lib.studies.feedback import play_with_feedback


def test_a_station_s_own_name_is_given_only_after_it_has_been_found():
    alarms = play_with_feedback(simulate_season("S700K", 36, 6, seed=1701), 12)
    own = alarms[alarms["own"]]
    is_first = own["days"] == own.groupby("truth")["days"].transform("min")
    right = own["with"] == own["truth"]
    assert not right[is_first].any()
    assert right[~is_first].any()
    assert not (own["without"] == own["truth"]).any()
