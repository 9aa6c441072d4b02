sí el niño busca un perro
sí mi madre quiere el vino ahora
sí mi madre quiere un carro
mi amigo busca una mesa en lima
mi madre tiene una mesa para el verano
mi hermana tiene una mesa
sí mi madre quiere una mesa para el verano

pero mi amigo vende un carro nuevo
bueno ella vende una casa ahora
pero mi amigo compra un perro para el verano
su padre vende el vino en lima
pero el niño compra una mesa ahora
bueno el niño compra una casa grande ahora
mi amigo tiene un carro nuevo para el verano
sí mi amigo vende una casa grande ahora
su padre quiere una casa
su padre compra el vino para el verano
sí mi hermana quiere una casa grande
mi hermana vende una casa grande en lima
sí ella compra el vino ahora
