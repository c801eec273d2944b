"""One game: bot processes, pipes and sockets, clocks, recording, outside referees."""
