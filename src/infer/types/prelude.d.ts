// The utility types of TypeScript's standard library, for the evaluator to expand like any other type.
type Partial<T> = { [K in keyof T]?: T[K] };
type Required<T> = { [K in keyof T]-?: T[K] };
type Readonly<T> = { readonly [K in keyof T]: T[K] };
type Pick<T, Keys extends keyof T> = { [K in Keys]: T[K] };
type Omit<T, Keys> = Pick<T, Exclude<keyof T, Keys>>;
type Record<Keys, Value> = { [K in Keys]: Value };
type Exclude<T, Unwanted> = T extends Unwanted ? never : T;
type Extract<T, Wanted> = T extends Wanted ? T : never;
type NonNullable<T> = T & {};
type NoInfer<T> = T;
type PropertyKey = string | number | symbol;
type Parameters<F> = F extends (...all: infer List) => any ? List : never;
type ReturnType<F> = F extends (...all: any) => infer Result ? Result : any;
type ConstructorParameters<C> = C extends abstract new (...all: infer List) => any ? List : never;
type InstanceType<C> = C extends abstract new (...all: any) => infer Instance ? Instance : any;
type Awaited<T> = T extends Promise<infer Inner> ? Awaited<Inner> : T;
