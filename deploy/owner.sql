-- For psql, as the superuser. The hub's user is an ordinary one, so row-level security holds it.
\getenv password DATABASE_PASSWORD
CREATE ROLE writ LOGIN PASSWORD :'password';
CREATE DATABASE writ OWNER writ ENCODING 'UTF8' TEMPLATE template0;
