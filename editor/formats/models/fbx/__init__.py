"""FBX, through ufbx. Only `reading` may be imported outside the child process."""
