"""Teaching models of the railway's side: the control circuits, their faults, fault finding and the lock."""
