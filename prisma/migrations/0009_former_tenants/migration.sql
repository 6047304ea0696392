-- CreateTable
CREATE TABLE "former_tenant" (
    "id" SERIAL NOT NULL,
    "person_id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "former_tenant_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "former_tenant_person_id_idx" ON "former_tenant"("person_id");

-- AddForeignKey
ALTER TABLE "former_tenant" ADD CONSTRAINT "former_tenant_person_id_fkey" FOREIGN KEY ("person_id") REFERENCES "person"("id") ON DELETE CASCADE ON UPDATE CASCADE;
