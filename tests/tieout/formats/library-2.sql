-- A dump of format 2, as tieout 0.1.0 wrote it. Never edit it. Its embeddings are left out, and are made again.
BEGIN TRANSACTION;
CREATE TABLE facts (
        report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, number INTEGER NOT NULL,
        kind TEXT, value REAL, printed TEXT, scale REAL, unit TEXT, period TEXT,
        row_label TEXT, column_label TEXT, section TEXT, page INTEGER, x0 REAL, top REAL, x1 REAL, bottom REAL,
        block INTEGER, place_first INTEGER, place_second INTEGER, foots INTEGER, repeated INTEGER, ocr INTEGER, marker TEXT NOT NULL DEFAULT '',
        PRIMARY KEY (report, number)
    ) WITHOUT ROWID;
INSERT INTO "facts" VALUES(1,0,'cell',1200000000.0,'$1,200',1000000.0,'USD','[2023, 2023, 12, 4, null]','Net sales','2023','',2,369.9,91.6,400.1,100.9,0,0,0,1,0,0,'');
INSERT INTO "facts" VALUES(1,1,'cell',1000000000.0,'$1,000',1000000.0,'USD','[2022, 2022, 12, 4, null]','Net sales','2022','',2,449.9,91.6,480.1,100.9,0,0,1,1,0,0,'');
INSERT INTO "facts" VALUES(1,2,'cell',700000000.0,'700',1000000.0,'USD','[2023, 2023, 12, 4, null]','Cost of sales','2023','',2,384.9,104.6,400.1,113.9,0,1,0,1,0,0,'');
INSERT INTO "facts" VALUES(1,3,'cell',640000000.0,'640',1000000.0,'USD','[2022, 2022, 12, 4, null]','Cost of sales','2022','',2,464.9,104.6,480.1,113.9,0,1,1,1,0,0,'');
INSERT INTO "facts" VALUES(1,4,'cell',500000000.0,'500',1000000.0,'USD','[2023, 2023, 12, 4, null]','Gross profit','2023','',2,384.9,117.6,400.1,126.9,0,2,0,1,0,0,'');
INSERT INTO "facts" VALUES(1,5,'cell',360000000.0,'360',1000000.0,'USD','[2022, 2022, 12, 4, null]','Gross profit','2022','',2,464.9,117.6,480.1,126.9,0,2,1,1,0,0,'');
INSERT INTO "facts" VALUES(1,6,'cell',-120000000.0,'(120)',1000000.0,'USD','[2023, 2023, 12, 4, null]','Other expense','2023','',2,378.9,130.6,400.1,139.9,0,3,0,1,0,0,'');
INSERT INTO "facts" VALUES(1,7,'cell',-60000000.0,'(60)',1000000.0,'USD','[2022, 2022, 12, 4, null]','Other expense','2022','',2,463.9,130.6,480.1,139.9,0,3,1,1,0,0,'');
INSERT INTO "facts" VALUES(1,8,'cell',380000000.0,'$380',1000000.0,'USD','[2023, 2023, 12, 4, null]','Net income','2023','',2,377.4,143.6,400.1,152.9,0,4,0,1,0,0,'');
INSERT INTO "facts" VALUES(1,9,'cell',300000000.0,'$300',1000000.0,'USD','[2022, 2022, 12, 4, null]','Net income','2022','',2,457.4,143.6,480.1,152.9,0,4,1,1,0,0,'');
CREATE TABLE passages (
        report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, number INTEGER NOT NULL,
        page INTEGER, x0 REAL, top REAL, x1 REAL, bottom REAL, text TEXT, headings TEXT,
        PRIMARY KEY (report, number)
    );
INSERT INTO "passages" VALUES(1,0,1,50.0,52.6,240.1,74.9,'SECURITIES AND EXCHANGE COMMISSION Washington, D.C. 20549','[]');
INSERT INTO "passages" VALUES(1,1,1,50.0,117.6,230.6,126.9,'For the fiscal year ended December 31, 2023','["FORM 10-K"]');
INSERT INTO "passages" VALUES(1,2,1,50.0,169.6,203.6,178.9,'(Exact name of registrant as specified)','["Orchard Tools, Inc."]');
CREATE TABLE reports (
        key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL UNIQUE,
        pages INTEGER NOT NULL, profile TEXT NOT NULL, unread_pages TEXT NOT NULL, reader INTEGER NOT NULL
    );
INSERT INTO "reports" VALUES(1,'587691e939f102ee','orchard.pdf',2,'["Orchard Hardware", "10-K", "[2023, 2023, 12, 4, \"2023-12-31\"]", "USD", ""]','[]',1);
CREATE TABLE tables (
        report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, number INTEGER NOT NULL,
        page INTEGER, x0 REAL, top REAL, x1 REAL, bottom REAL, title TEXT, headings TEXT, statement TEXT, stub TEXT,
        PRIMARY KEY (report, number)
    );
INSERT INTO "tables" VALUES(1,0,2,50.0,78.6,480.1,152.9,'Consolidated Statements of Income','["Orchard Tools, Inc.", "Consolidated Statements of Income"]','income','(In millions)');
CREATE TABLE vectors (
        report INTEGER NOT NULL REFERENCES reports ON DELETE CASCADE, kind TEXT NOT NULL, texts TEXT, float16 BLOB,
        PRIMARY KEY (report, kind)
    );
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('reports',1);
COMMIT;
PRAGMA user_version = 2;
