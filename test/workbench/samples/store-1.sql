CREATE TABLE "wrapsmith_versions" ("component" text primary key, "version" integer not null);
INSERT INTO wrapsmith_versions VALUES('workbench',1);
CREATE TABLE "entries" ("key" text primary key, "revision" integer not null, "value" text);
INSERT INTO entries VALUES('screens/data/rules',3,'"cheap(Name) :- prices(Name, Price) & Price < 50"');
INSERT INTO entries VALUES('screens/data/fusion',2,NULL);
