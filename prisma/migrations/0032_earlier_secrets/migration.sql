ALTER TABLE "secret_check" ADD COLUMN "earlier" TEXT;
