import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import { built } from '../../core/installation.js';

export interface ModelFiles {
  recognition: string;
  detection: string;
  dictionary: string;
}

const PATTERNS: Record<keyof ModelFiles, RegExp> = {
  recognition: /rec.*\.onnx$/i,
  detection: /det.*\.onnx$/i,
  dictionary: /(dict|keys).*\.txt$/i,
};

/** The bundled English and Chinese models, or those in `folder`, which need not hold a detector. */
export function findModelFiles(folder: string | undefined): ModelFiles {
  const bundled = built('ocr-models');
  const find = (part: keyof ModelFiles, place = folder ?? bundled): string | undefined => {
    let names: string[];
    try {
      names = readdirSync(place).sort();
    } catch (error) {
      throw new Error(`the folder of models cannot be read (${messageOf(error)}).`, { cause: error });
    }
    const name = names.find((file) => PATTERNS[part].test(file));
    return name && join(place, name);
  };
  const recognition = find('recognition');
  const dictionary = find('dictionary');
  if (!recognition || !dictionary) {
    throw new Error(`${folder} must hold a recognition model (*rec*.onnx) and its dictionary (*dict*.txt).`);
  }
  return { recognition, dictionary, detection: find('detection') ?? find('detection', bundled)! };
}

/** Changes with the models, so that what one set read is not served for another. */
export function modelStamp(folder: string | undefined): string {
  try {
    const { recognition, dictionary, detection } = findModelFiles(folder);
    return [folder, ...[recognition, dictionary, detection].map((file) => statSync(file).size)].join(' ');
  } catch (error) {
    return messageOf(error);
  }
}
