"""Rules to agendas and nested loops."""
