"""Every file that Rimline reads or writes."""
