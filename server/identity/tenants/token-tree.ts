import type { Prisma, Token } from "../../platform/generated/client.ts";

type TokenNode = Pick<Token, "id" | "name" | "parentId">;

/** Which of a tenant's tokens made which. It holds no grants, which can be large. */
export class TokenTree {
  readonly #byId: Map<string, TokenNode>;
  readonly #children: Map<string | null, TokenNode[]>;

  private constructor(nodes: TokenNode[]) {
    this.#byId = new Map(nodes.map((node) => [node.id, node]));
    this.#children = Map.groupBy(nodes, ({ parentId }) => parentId);
  }

  static async read(database: Prisma.TransactionClient, tenantId: number): Promise<TokenTree> {
    const select = { id: true, name: true, parentId: true };
    return new TokenTree(await database.token.findMany({ where: { tenantId }, select, orderBy: { createdAt: "asc" } }));
  }

  get(id: string | null): TokenNode | undefined {
    return this.#byId.get(id ?? "");
  }

  /** What the token made, what those made, and so on. */
  below(id: string): TokenNode[] {
    return (this.#children.get(id) ?? []).flatMap((child) => [child, ...this.below(child.id)]);
  }
}
