-- A store in format 1. Every later release must read it, so it never changes.
PRAGMA application_id = 1685023343;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE documents (
    run INTEGER NOT NULL REFERENCES runs,
    name TEXT NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (run, name)
);
INSERT INTO "documents" VALUES(1,'plan','{"kind":"test","game":"winter","bots":[{"name":"v2","version":"0f3a","retired":false},{"name":"v1","version":"","retired":false}],"seed":18446744073709551615,"variants":[{"players":2,"settings":{"league":3},"map":0,"map_word":"a.map"}],"games":4,"seconds":null,"seeded":true,"strict_clock":false,"draw":false,"keep":"sample","note":"wider beam","question":{"gain":5.0,"no_worse":false,"normalized":false},"search":null,"switches":{},"added":[],"parent":null}');
INSERT INTO "documents" VALUES(1,'kit','null');
INSERT INTO "documents" VALUES(1,'findings','{"headline":"2 games were too few to tell v2 from v1.","verdict":"undecided","llr":0.095,"curve":[[0,0.0],[2,0.095]],"ratings":[],"rated":0,"steps":[],"effects":[],"confirmation":null,"tuned":""}');
CREATE TABLE games (
    run INTEGER NOT NULL REFERENCES runs,
    round INTEGER NOT NULL,
    leg INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (run, round, leg)
) WITHOUT ROWID;
INSERT INTO "games" VALUES(1,0,0,'{"round":0,"leg":0,"variant":0,"bots":[0,1],"result":{"game":"winter","seed":18446744073709551615,"map":"a","turns":50,"players":[{"bot":"v2","rank":1,"score":10.0,"status":"ok","reason":"","stderr":"","median_ms":4.5,"worst_ms":9.0,"facts":{"depth":7.0}},{"bot":"v1","rank":2,"score":9.0,"status":"ok","reason":"","stderr":"","median_ms":4.5,"worst_ms":9.0,"facts":{"depth":7.0}}],"facts":{"width":12.0},"void":"","seeded":true},"replay":false}');
INSERT INTO "games" VALUES(1,0,1,'{"round":0,"leg":1,"variant":0,"bots":[1,0],"result":{"game":"winter","seed":18446744073709551615,"map":"a","turns":50,"players":[{"bot":"v1","rank":2,"score":9.0,"status":"timeout","reason":"turn 3: no reply","stderr":"","median_ms":4.5,"worst_ms":9.0,"facts":{"depth":7.0}},{"bot":"v2","rank":1,"score":10.0,"status":"ok","reason":"","stderr":"","median_ms":4.5,"worst_ms":9.0,"facts":{"depth":7.0}}],"facts":{"width":12.0},"void":"","seeded":true},"replay":false}');
INSERT INTO "games" VALUES(1,1,0,'{"round":1,"leg":0,"variant":0,"bots":[0,1],"result":{"game":"winter","seed":18446744073709551614,"map":"a","turns":50,"players":[{"bot":"v2","rank":1,"score":10.0,"status":"ok","reason":"","stderr":"","median_ms":4.5,"worst_ms":9.0,"facts":{"depth":7.0}},{"bot":"v1","rank":2,"score":9.0,"status":"ok","reason":"","stderr":"","median_ms":4.5,"worst_ms":9.0,"facts":{"depth":7.0}}],"facts":{"width":12.0},"void":"","seeded":true},"replay":false}');
INSERT INTO "games" VALUES(1,1,1,'{"round":1,"leg":1,"variant":0,"bots":[1,0],"result":{"game":"winter","seed":18446744073709551614,"map":"a","turns":0,"players":[],"facts":{},"void":"The referee hung.","seeded":true},"replay":false}');
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started TEXT NOT NULL,
    games INTEGER NOT NULL DEFAULT 0,
    void INTEGER NOT NULL DEFAULT 0,
    seconds REAL NOT NULL DEFAULT 0,
    finished INTEGER NOT NULL DEFAULT 0
);
INSERT INTO "runs" VALUES(1,'2027-01-04T14:44:26+00:00',3,1,1.5,1);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('runs',1);
COMMIT;
