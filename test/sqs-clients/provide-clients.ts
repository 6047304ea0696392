import { join } from "node:path";
import { runProgram } from "../../bin/run-program.js";
import { installSystemPackages } from "../../bin/tasks/install-system-packages.js";
import { provideCondaPackage } from "../../bin/tool-cache.js";

const DEBIAN_PYTHON = "/usr/bin/python3";

async function fromCondaForge(program: string, name: string, major: number, companions?: string[]): Promise<string> {
  const folder = await provideCondaPackage(name, major, console.error, undefined, companions);
  if (!folder) throw new Error(`Installing ${name} from conda-forge takes micromamba, mamba or conda.`);
  return join(folder, program);
}

/** A Python with today's boto3, and Celery with what it needs for SQS. */
export function provideNewPython(): Promise<string> {
  return fromCondaForge("python", "celery", 5, ["boto3", "pycurl"]);
}

export function provideAwsCommand(): Promise<string> {
  return fromCondaForge("aws", "awscli", 2);
}

/** Debian 12's boto3 is from before SQS had the JSON protocol. */
export async function provideOldPython(): Promise<string> {
  const { ok } = await runProgram(DEBIAN_PYTHON, ["-c", "import boto3, celery, pycurl"]);
  if (!ok)
    await installSystemPackages("Debian's boto3 and Celery", ["python3-boto3", "python3-celery", "python3-pycurl"]);
  return DEBIAN_PYTHON;
}
